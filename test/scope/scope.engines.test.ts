import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { resolveScope } from '../../src/probes/scope.js';
import { describeEngines } from '../support/engines.js';
import { open } from '../trino/support.js';

const dates = [
  '2020-12-28',
  '2020-12-29',
  '2020-12-30',
  '2020-12-31',
  ...[1, 2, 3, 4, 5].map((day) => `2021-01-0${day}`),
];

describeEngines('the scope of a partitioned table', (sandbox) => {
  const { engine } = sandbox;
  const onFiles = engine === 'duckdb';
  const text = engine === 'hive' || engine === 'spark' ? 'string' : 'varchar';
  const layouts = {
    by_text: [text, (date) => date],
    by_date: ['date', (date) => date],
    by_number: ['int', (date) => date.replaceAll('-', '')],
  };

  /** Row n stands in the nth partition. */
  function create(name, types, partitions) {
    const constant = (value, i) => {
      const type = Object.values(types)[i];
      return value === null ? `cast(null as ${type})` : `cast(${sandbox.dialect.string(value)} as ${type})`;
    };
    const keys = Object.keys(types);
    const tuples = partitions.map((values, id) => `(${id}, ${values.map(constant)})`);
    const rows = `select * from (values ${tuples}) t(id, ${keys})`;
    return {
      duckdb: [`copy (${rows}) to '${join(sandbox.folder, name)}' (format parquet, partition_by (${keys}))`],
      trino: [`create table ${name} with (partitioned_by = array[${keys.map((key) => `'${key}'`)}]) as ${rows}`],
      spark: [`create table ${name} using parquet partitioned by (${keys}) as ${rows}`],
      hive: [
        `create table ${name} (id int) partitioned by (${keys.map((key) => `${key} ${types[key]}`)}) stored as parquet`,
        `insert into ${name} values ${tuples}`,
      ],
    }[engine];
  }

  beforeAll(() =>
    sandbox.run(
      ...Object.entries(layouts).flatMap(([name, [type, spell]]) =>
        create(name, { dt: type }, [[null], ...dates.map((date) => [spell(date)])]),
      ),
      ...(onFiles ? [] : ['create view a_view as select id, dt from by_text']),
    ),
  );

  /** Opens the engine so that it refuses a scan with no partition filter, where it can. */
  async function openStrict() {
    const strictTrino = `${sandbox.db}?sessionProperties=hive.query_partition_filter_required:true`;
    const opened = await open({ trino: strictTrino, hive: sandbox.db, spark: sandbox.db }[engine], {
      writable: !onFiles,
    });
    if (engine === 'hive') await opened.connection.execute('set hive.strict.checks.no.partition.filter=true');
    const read = async (sql) => (await opened.connection.execute(sql)).rows;
    const scoped = async (name, options) => {
      const table = await opened.describe(onFiles ? join(sandbox.folder, name) : name);
      const { scope, filter = 'true' } = await resolveScope(opened.connection, table, options, opened.run);
      const ids = (await read(`select id from ${table.relation} t where ${filter}`))
        .flat()
        .map(Number)
        .sort((a, b) => a - b);
      return { scope, ids };
    };
    return { read, scoped };
  }

  test.each(Object.keys(layouts))('%s: the newest dates, or all with the NULL partition', async (name) => {
    const { scoped } = await openStrict();
    const whole = { scope: { wholeTable: true }, ids: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] };
    const [from, to] = dates.slice(-2).map(layouts[name][1]);
    expect(await scoped(name, { last: 'all', defaultLast: 7 })).toEqual(whole);
    expect(await scoped(name, { last: 2 })).toEqual({
      scope: { wholeTable: false, partitions: { column: 'dt', scanned: 2, total: 10, from, to } },
      ids: [8, 9],
    });
    expect((await scoped(name, { defaultLast: 7 })).ids).toEqual(onFiles ? whole.ids : [3, 4, 5, 6, 7, 8, 9]);
  });

  const words = ["it's", 'a/b=c%20', 'A b', 'a b', engine === 'trino' ? '~' : '华东', null];
  const numbers = Array.from({ length: 34 }, (_, index) => `${index - 3}`);
  test.each([
    ['words', { w: text }, [...words, ...numbers].map((word) => [word])],
    ['numbers', { n: 'bigint' }, [...numbers, '9007199254740993', null].map((number) => [number])],
    [
      'regions',
      { w: text, dt: 'date' },
      words.flatMap((word) => [
        [word, dates[0]],
        [word, null],
      ]),
    ],
    ['bounded', { v: 'varchar(4)' }, [['a'], [null]]],
    ['padded', { c: 'char(4)' }, [['a'], ['abcd'], [null]]],
    ['instants', { ts: 'timestamp' }, [['2021-03-14 02:30:00'], ['2021-03-15 00:00:00.5']]],
    ['amounts', { d: 'decimal(5,2)' }, [['1.50'], ['10'], [null]]],
  ])('the whole table is every partition of %s', async (name, types, partitions) => {
    // Trino creates a timestamp partition column only at its default precision.
    const precision = engine === 'trino' ? ["set session hive.timestamp_precision = 'MILLISECONDS'"] : [];
    await sandbox.run(...precision, ...create(name, types, partitions));
    const { scoped } = await openStrict();
    expect((await scoped(name, {})).ids).toEqual(partitions.map((_, id) => id));
  });

  test('a row filter reaches old dates', async () => {
    const { scoped } = await openStrict();
    const where = 'id = 1 or id = 9 -- the first and the last';
    expect(await scoped('by_text', { where, defaultLast: 7 })).toEqual({
      scope: { wholeTable: false, where },
      ids: [1, 9],
    });
    expect((await scoped('by_text', { where, last: 1 })).ids).toEqual([9]);
  });

  test.runIf(engine === 'trino' || engine === 'hive')('the engine does refuse a scan with no filter', async () => {
    await expect((await openStrict()).read('select id from by_text')).rejects.toThrow(/partition/i);
  });

  test.skipIf(onFiles)('a view has no partitions, so --last leaves it as it is', async () => {
    const where = "dt <= '2020-12-29'";
    const { scoped } = await openStrict();
    expect(await scoped('a_view', { where, last: 1 })).toEqual({ scope: { wholeTable: false, where }, ids: [1, 2] });
  });
});
