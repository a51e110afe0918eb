import { expect, test } from 'vitest';
import { check, profile } from '../../src/index.js';
import { describeEngines } from '../support/engines.js';

/** The numbers from 0 to below `count`, as `i`. */
const numbers = (engine, count) =>
  ({
    duckdb: `range(${count}) t(i)`,
    spark: `(select id as i from range(${count})) t`,
    trino: `(select a * 1000 + b as i from unnest(sequence(0, ${count / 1000 - 1})) x(a), unnest(sequence(0, 999)) y(b)) t`,
    hive: `(select i from (select 1) x lateral view posexplode(split(space(${count - 1}), ' ')) e as i, v) t`,
  })[engine];

const nested = {
  duckdb: "map {'k': id % 2} as labels, [id % 2] as parts",
  trino: "map(array['k'], array[id % 2]) as labels, array[id % 2] as parts",
  spark: "map('k', id % 2) as labels, array(id % 2) as parts",
  hive: "map('k', id % 2) as labels, array(id % 2) as parts",
};

describeEngines('verdicts', (sandbox) => {
  const profiled = async (name, options = {}) =>
    (await profile({ db: sandbox.db, tables: [name], ...options })).tables[0];
  const checked = async (name, key) => (await check({ db: sandbox.db, tables: [name], key })).tables[0];
  const text = 'varchar';

  test.each([
    [
      'values that concatenate alike',
      { x: 'integer', y: 'integer' },
      [
        [4, 56],
        [45, 6],
      ],
    ],
    [
      'separators in values',
      { x: text, y: text },
      [
        ['p,', 'q'],
        ['p', ',q'],
        ['p|', 'q'],
        ['p', '|q'],
      ],
    ],
    ['empty text', { x: text }, [[''], [' ']]],
    ['case and spaces', { x: text }, [['tea'], ['Tea'], ['tea '], ['茶']]],
    ['integers past 2^53', { x: 'bigint' }, [['9007199254740992'], ['9007199254740993'], ['-9223372036854775807']]],
    [
      'wide decimals',
      { x: 'decimal(38,10)' },
      [['1234567890123456789012345678.0000000001'], ['1234567890123456789012345678.0000000002']],
    ],
    ['microseconds', { x: 'timestamp' }, [['2024-05-01 10:00:00.000001'], ['2024-05-01 10:00:00.000002']]],
  ])('tells apart %s', async (title, columns, rows) => {
    const name = title.replace(/\W+/g, '_');
    await sandbox.createTable(name, columns, rows);
    const [claimed, found] = await Promise.all([checked(name, Object.keys(columns)), profiled(name)]);
    expect(claimed).toMatchObject({ verdict: 'key', rows: rows.length, key: { duplicateRows: 0, nullRows: 0 } });
    expect(found).toMatchObject({ verdict: 'key', rows: rows.length });
  });

  test('counts NULL rows apart from duplicates, and its SQL repeats the finding', async () => {
    const rows = [
      [7, null, 'a'],
      [7, null, 'a'],
      [7, 1, 'a'],
      [7, 1, 'a'],
      [7, 1, null],
      [7, 2, 'a'],
    ];
    await sandbox.createTable('spoiled', { x: 'integer', y: 'integer', z: text }, rows);
    const { verdict, key } = await checked('spoiled', ['x', 'Y']);
    expect(verdict).toBe('broken-key');
    expect(key).toMatchObject({
      columns: ['x', 'y'],
      nullRows: 2,
      duplicateRows: 2,
      distinctCombinations: 2,
      nullsByColumn: [
        { column: 'x', rows: 0 },
        { column: 'y', rows: 2 },
      ],
      duplicates: [{ values: ['7', '1'], rows: 3 }],
      repeats: { copiedRows: 1, conflictingRows: 1, conflictingColumns: ['z'] },
    });
    expect(await sandbox.run(key.sql)).toEqual([
      ['7', '1', '3'],
      ['7', null, '2'],
    ]);
  });

  test('shows the five worst repeats, and compares them all', async () => {
    const copies = [2, 2, 4, 2, 3, 2, 2].flatMap((count, id) => Array(count).fill([id, 'a', 'a']));
    await sandbox.createTable('crowded', { x: 'integer', y: text, z: text }, [...copies, [7, 'a', 'a'], [7, 'a', 'b']]);
    const { key } = await checked('crowded', ['x']);
    expect(key.duplicates.map(({ values, rows }) => `${values} × ${rows}`)).toEqual([
      '2 × 4',
      '4 × 3',
      '0 × 2',
      '1 × 2',
      '3 × 2',
    ]);
    expect(key.repeats).toEqual({ copiedRows: 10, conflictingRows: 1, conflictingColumns: ['z'] });
  });

  test.skipIf(sandbox.engine === 'duckdb')('counts the NULL partition as NULL', async () => {
    const rows =
      "select 1 as id, cast('north' as varchar(5)) as region union all select 2 as id, cast(null as varchar(5)) as region";
    const partitioned =
      sandbox.engine === 'trino' ? "with (partitioned_by = array['region'])" : 'partitioned by (region)';
    const settings = sandbox.engine === 'trino' ? [] : ['set hive.exec.dynamic.partition.mode=nonstrict'];
    await sandbox.run(...settings, `create table regional ${partitioned} as ${rows}`);
    expect(await checked('regional', ['id', 'region'])).toMatchObject({ verdict: 'broken-key', key: { nullRows: 1 } });
  });

  test.runIf(sandbox.engine === 'hive')('does not believe a declared key beneath a view', async () => {
    await sandbox.run(
      'create table promised (id int, tag string, primary key (id) disable novalidate rely) stored as orc',
      "insert into promised values (1, 'a'), (null, 'a'), (2, 'a')",
      'create view newest as select id from promised where tag = (select max(tag) from promised)',
    );
    expect(await checked('newest', ['id'])).toMatchObject({ verdict: 'broken-key', key: { nullRows: 1 } });
    expect((await profiled('newest')).verdict).not.toBe('key');
  });

  test('takes 0.0 and -0.0 as one value', async () => {
    await sandbox.createTable('zeros', { x: 'double' }, [['0.0'], ['-0.0'], ['1.5']]);
    expect(await checked('zeros', ['x'])).toMatchObject({ verdict: 'broken-key', key: { duplicateRows: 1 } });
    expect(await profiled('zeros')).toMatchObject({ verdict: 'no-key' });
  });

  test('proves nothing on no rows', async () => {
    await sandbox.createTable('nothing', { id: 'integer' }, []);
    expect(await checked('nothing', ['id'])).toMatchObject({ verdict: 'empty', rows: 0, key: null });
    expect(await profiled('nothing')).toMatchObject({ verdict: 'empty', rows: 0, key: null });
  });

  test('finds no key among repeated rows', async () => {
    await sandbox.createTable('swatches', { shade: text, cut: text }, [
      ['teal', 'a'],
      ['teal', 'a'],
      ['rust', 'b'],
      ['rust', 'b'],
    ]);
    expect(await profiled('swatches')).toMatchObject({
      verdict: 'no-key',
      key: null,
      reason: expect.stringContaining('identical'),
    });
  });

  test('sets nested columns aside, and says so', async () => {
    await sandbox.createTable('seeds', { id: 'integer' }, [[1], [2], [3]]);
    await sandbox.run(`create table parcels as select id, ${nested[sandbox.engine]} from seeds`);
    const table = await profiled('parcels');
    expect(table.key.columns).toEqual(['id']);
    expect(table.columns.filter(({ excluded }) => excluded?.includes('nested'))).toHaveLength(2);
  });

  test('takes keywords and its own aliases as column names', async () => {
    await sandbox.createTable('words', { select: text, c0: 'integer', n: 'integer', t: text }, [
      ['a', 1, 1, 'x'],
      ['a', 1, 2, 'x'],
      ['b', 1, 1, 'x'],
    ]);
    expect((await profiled('words')).key.columns).toEqual(['select', 'n']);
  });

  test('finds one repeat far beyond the sample', async () => {
    await sandbox.run(
      `create table long_run as select least(i, 299998) as id, i % 3 as kind from ${numbers(sandbox.engine, 300_000)}`,
    );
    expect(await profiled('long_run')).toMatchObject({
      verdict: 'broken-key',
      key: { columns: ['id'], duplicateRows: 1, duplicates: [{ values: ['299998'], rows: 2 }] },
    });
  });

  test('finds a key of four columns and every minimal key, in few queries', async () => {
    const digit = (place) => `cast(floor(i / ${place}.0) as integer) % 10`;
    const columns = `i % 7 as a, ${digit(1)} as b, ${digit(10)} as c, ${digit(100)} as d, ${digit(1000)} as e, i % 100 as f`;
    await sandbox.run(`create table digits as select ${columns} from ${numbers(sandbox.engine, 10_000)}`);
    const table = await profiled('digits', { all: true });
    expect(table.minimalKeys).toEqual([
      ['d', 'e', 'f'],
      ['b', 'c', 'd', 'e'],
    ]);
    expect(table.minimalKeys).toContainEqual(table.key.columns);
    expect(table.cost.queries).toBeLessThan(30);
    expect(table.columns[5].distinct).toBeGreaterThan(90);
    expect(table.columns[5].distinct).toBeLessThanOrEqual(100);
  });

  test('lists the minimal keys of a large table', async () => {
    const columns = 'cast(floor(i / 3.0) * 0.01 as decimal(12,2)) as a, i % 3 as b, i % 70001 as c, i % 1000 as d';
    await sandbox.run(`create table wheels as select ${columns} from ${numbers(sandbox.engine, 201_000)}`);
    expect((await profiled('wheels', { all: true })).minimalKeys.map(String).sort()).toEqual([
      'a,b',
      'a,c',
      'a,d',
      'b,c',
      'c,d',
    ]);
  });

  test('links a child to a parent with history, and counts orphans', async () => {
    const days = ['2024-05-01', '2024-05-02'];
    await sandbox.createTable(
      'shop_member',
      { member_id: 'integer', dt: text },
      days.flatMap((day) => [1, 2, 3, 4].map((id) => [id, day])),
    );
    const visits = [1, 2, 3, 4, 1, 2, 99, null].map((member, index) => [index + 1, member]);
    await sandbox.createTable('shop_visit', { visit_id: 'integer', member_id: 'bigint' }, visits);
    const [member, visit] = (await profile({ db: sandbox.db, tables: ['shop_*'] })).tables;
    expect(member.history).toEqual({ kind: 'snapshot', column: 'dt', businessKey: ['member_id'] });
    expect(visit.foreignKeys).toMatchObject([
      {
        columns: ['member_id'],
        table: 'shop_member',
        references: ['member_id'],
        orphanRows: 1,
        nullRows: 1,
        orphans: [['99']],
      },
    ]);
    expect(await sandbox.run(visit.foreignKeys[0].sql)).toEqual([['7', '99']]);
  });
});
