import { openCache } from '../cache.js';
import { placeTables } from '../engines.js';
import { inputs } from '../inputs.js';
import { dbFlags, keyprobe, measure, pathOf, side } from '../measure.js';

const spelled = (key) => key.toSorted().join();
const sameKeys = (some, others) => some.map(spelled).sort().join(' ') === others.map(spelled).sort().join(' ');

const command = (name, placed, { concurrency }, ...flags) =>
  keyprobe(
    name,
    ...dbFlags(placed),
    ...placed.sources,
    '--format',
    'json',
    '--concurrency',
    `${concurrency}`,
    ...flags,
  );

const baseline = (name, placed, { concurrency }) => side(name, { ...placed, concurrency });

/** Whether a report gives each table its known verdict and key, and counts the rows that the floor counted. */
function findsKnownKeys(tables, floor) {
  return (report) =>
    tables.every(({ name, key, verdict = 'key' }) => {
      const found = report.tables.find((table) => table.name === name);
      if (found?.verdict !== verdict) return false;
      if (floor?.output && floor.output.found[name].rows !== found.rows) return false;
      // At a small scale a key column may have one value, as inventory has one warehouse.
      const varies = (column) => found.columns.find((other) => other.name === column).distinct !== 1;
      return verdict === 'no-key' || spelled(found.key.columns.filter(varies)) === spelled(key.filter(varies));
    });
}

/** Level by level stops at the smallest keys, which may be accidents smaller than the known one. */
function reachesKnownKeys(tables) {
  return ({ found }) =>
    tables.every(({ name, key, verdict }) => {
      const keys = found[name];
      if (verdict) return !keys.map(spelled).includes(spelled(key));
      return keys[0]?.length < key.length || keys.map(spelled).includes(spelled(key));
    });
}

const levelRuns = new Map();

/** Level by level is slow, so it runs once for all the suites that compare with it. */
async function levelByLevel(input, placed, settings) {
  const id = `${placed.engine} ${input.name}`;
  if (!levelRuns.has(id)) {
    levelRuns.set(id, await measure([baseline('levels', placed, settings)], { repeats: 1, cap: settings.baselineCap }));
  }
  const [run] = levelRuns.get(id);
  return { side: 'level by level', run, agrees: reachesKnownKeys(input.tables) };
}

export const profile = {
  inputs,
  async *run(input, settings) {
    const placed = await placeTables(settings, input.tables);
    const library = side('library', { db: placed.db, tables: placed.sources, concurrency: settings.concurrency });
    const floorSide = baseline('floor', placed, settings);
    // The first run fills the page cache and warms a server's compiler, which would flatter whichever side came next.
    await measure([floorSide], { ...settings, repeats: 1 });
    const sides = [floorSide, command('profile', placed, settings), ...(settings.library ? [library] : [])];
    const [floorRun, commandRun, libraryRun] = await measure(sides, settings);
    const proves = ({ found }) => input.tables.every(({ name, verdict }) => found[name].unique === !verdict);
    const floor = { side: 'floor', run: floorRun, agrees: proves };
    const ours = { side: 'profile', run: commandRun, base: floor, agrees: findsKnownKeys(input.tables, floorRun) };
    yield* [floor, ours];
    if (libraryRun) yield { ...ours, side: 'library', run: libraryRun };
    if (settings.baselineCap > 0) yield { ...(await levelByLevel(input, placed, settings)), base: ours };
  },
};

const singleTables = inputs.filter(({ tables }) => tables.length === 1);

export const all = {
  inputs: singleTables.filter(({ tables }) => !tables[0].tooManyKeysToList),
  async *run(input, settings) {
    const placed = await placeTables({ ...settings, files: 'nullFreeCsv' }, input.tables);
    const [run] = await measure([command('profile', placed, settings, '--all')], settings);
    const keys = run.output?.tables[0].minimalKeys;
    const ours = { side: 'profile --all', run, note: () => `${keys?.length} keys` };
    yield ours;
    if (settings.baselineCap === 0) return;
    if (settings.engine !== 'duckdb') {
      const smallest = keys?.filter((key) => keys.every((other) => other.length >= key.length));
      const agrees = ({ found }) => smallest && sameKeys(found[input.tables[0].name], smallest);
      yield { ...(await levelByLevel(input, placed, settings)), base: ours, agrees };
      return;
    }
    const python = settings.cache.program('hpivalid', 'python');
    const hpiValid = { command: python, args: [pathOf('sides/hpivalid.py'), ...placed.sources] };
    const [theirs] = await measure([hpiValid], { repeats: 1, cap: settings.baselineCap });
    yield { side: 'HPIValid', run: theirs, base: ours, agrees: (output) => keys && sameKeys(output.keys, keys) };
  },
};

export const check = {
  inputs: singleTables,
  async *run(input, settings) {
    const placed = await placeTables(settings, input.tables);
    const [{ key, relation }] = placed.tables;
    const full = key.map((column) => `${column} is not null`).join(' and ');
    const query = `select sum(n), sum(case when ${full} then 0 else n end), sum(case when ${full} then n - 1 else 0 end)
      from (select ${key.join(', ')}, count(*) as n from ${relation} group by ${key.join(', ')}) g`;
    const byHand = side('statements', { ...placed, statements: [query] });
    await measure([byHand], { ...settings, repeats: 1 });
    const [theirs, run] = await measure([byHand, command('check', placed, settings, '--key', key.join())], settings);
    const base = { side: 'hand-written', run: theirs };
    const agrees = ({ tables: [table] }) =>
      theirs.output &&
      theirs.output.rows[0].join() === [table.rows, table.key.nullRows, table.key.duplicateRows].join();
    yield* [base, { side: 'check', run, base, agrees }];
  },
};

export const scale = {
  engines: ['duckdb'],
  inputs: singleTables.slice(0, 1),
  async *run(input, settings) {
    const sides = [];
    for (const factor of [1, 10]) {
      const cache = openCache(settings.cache.root, Number((settings.scale * factor).toPrecision(6)));
      const placed = await placeTables({ ...settings, cache }, input.tables);
      sides.push(command('profile', placed, settings, '--memory-limit', '2GB'));
    }
    const [small, large] = await measure(sides, settings);
    const base = { side: 'profile in 2 GB', run: small, agrees: findsKnownKeys(input.tables) };
    yield* [base, { ...base, side: 'ten times the rows', run: large, base }];
  },
};
