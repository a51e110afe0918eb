import { onServer, placeTables } from '../engines.js';
import { keyedTables } from '../inputs.js';
import { measure, side } from '../measure.js';
import { spellings } from './hand-written.js';

const schema = 'keyprobe_bench_hashed_keys';
const joinsPerRun = 5;
const warmUpRuns = 2;

async function storedBytes(engine, table) {
  const file = engine === 'trino' ? '"$path", "$file_size"' : '_metadata.file_path, _metadata.file_size';
  const { rows } = await onServer(engine, [`select distinct ${file} from ${table}`]);
  return rows.reduce((total, [, size]) => total + Number(size), 0);
}

/** The engine writes the keys to Parquet itself, as it would in a warehouse. */
async function store(placed, form, expression) {
  const { engine, tables } = placed;
  const [fact, dimension] = [`${schema}.${form}_fact`, `${schema}.${form}_dimension`];
  const { create } = spellings(engine);
  await onServer(engine, [
    create(fact, `select ${expression} as k from ${tables[0].relation}`),
    create(dimension, `select ${expression} as k, id % 10 as category from ${tables[1].relation}`),
  ]);
  const join = `select count(*), sum(d.category) from ${fact} f join ${dimension} d on d.k = f.k`;
  const kilobytes = Math.round((await storedBytes(engine, fact)) / 1024).toLocaleString('en');
  return {
    joins: side('statements', { ...placed, statements: Array(joinsPerRun).fill(join) }),
    note: () => `the fact's key takes ${kilobytes} KB`,
  };
}

export const hashedKeys = {
  engines: ['trino', 'spark'],
  inputs: [
    { name: 'thousand_keys', distinct: 1000 },
    { name: 'distinct_keys', distinct: Number.POSITIVE_INFINITY },
  ],
  async *run({ name, distinct }, settings) {
    const { engine } = settings;
    const placed = await placeTables(settings, keyedTables(name, distinct));
    const drop = `drop schema if exists ${schema} cascade`;
    await onServer(engine, [drop, `create schema ${schema}`]);
    try {
      const integers = await store(placed, 'integer', 'id');
      const digests = await store(placed, 'digest', spellings(engine).key('id'));
      const sides = [integers.joins, digests.joins];
      await measure(sides, { ...settings, repeats: warmUpRuns });
      // Start-up would water the difference down, so only the joins are timed.
      const [plain, hashed] = (await measure(sides, settings)).map((run) =>
        run.output ? { ...run, seconds: run.output.querySeconds / joinsPerRun } : run,
      );
      const base = { side: 'integer join', run: plain, note: integers.note };
      const agrees = ({ rows }) => plain.output && plain.output.rows.join() === rows.join();
      yield* [base, { side: 'digest join', run: hashed, base, agrees, note: digests.note }];
    } finally {
      await onServer(engine, [drop]);
    }
  },
};
