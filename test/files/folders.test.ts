import { symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeWritten } from '../../src/connectors/duckdb/written-table.js';
import { folderWith, manyRows, open, read, readTable } from './support.js';

const csv = 'id\n1\n';
const parquet = (sql) => ({ sql: `select ${sql}` });

async function locate(files, ...patterns) {
  const folder = await folderWith(files);
  const { connection, run } = await open();
  const found = await connection.locate(
    (patterns.length > 0 ? patterns : ['']).map((one) => join(folder, one)),
    run,
  );
  for (const { source } of found) expect(await connection.locate([source], run)).toMatchObject([{ source }]);
  return Object.fromEntries(found.map(({ name, source }) => [name, relative(folder, source)]));
}

const table = async (files, path = '') => readTable(join(await folderWith(files), path));

describe('locate', () => {
  test('each data file and subfolder is a table', async () => {
    const data = [
      'part.csv',
      'partsupp.CSV',
      'b.v2.csv.gz',
      'c.txt',
      'days/dt=1/x.csv',
      'months/jan.csv',
      'months/feb.csv',
    ];
    const rest = [
      'README.md',
      '.hidden.csv',
      '_SUCCESS',
      '~$book.xlsx',
      'model.yaml',
      'dwd.duckdb',
      'a.csv.bak',
      'sql/a.sql',
    ];
    const files = Object.fromEntries([...data, ...rest].map((name) => [name, 'a,b\n1,2\n']));
    expect(await locate({ ...files, 'notes.txt': 'Hello, you.\nBye.\n' })).toEqual({
      'b.v2': 'b.v2.csv.gz',
      c: 'c.txt',
      days: 'days',
      months: 'months/**',
      part: 'part.csv',
      partsupp: 'partsupp.CSV',
    });
  });

  test('tables with one base name are told apart, and one file named twice is one table', async () => {
    const files = { 'a/t.csv': csv, 'a/t.jsonl': '{}', 'b/t.csv': csv };
    expect(Object.keys(await locate(files, 'a'))).toEqual(['t.csv', 't.jsonl']);
    expect(Object.keys(await locate(files, 'a/t.csv', 'b/t.csv', 'b'))).toEqual(['a/t', 'b/t']);
  });

  test('a name with glob characters is that file, and otherwise a pattern', async () => {
    const files = { 'a[1].csv': 'id\n1\n', 'a1.csv': 'id\n2\n', 'b.csv': csv };
    expect((await table(files, 'a[1].csv')).rows).toEqual([['1']]);
    expect(Object.keys(await locate(files, 'a*.csv'))).toEqual(['a1', 'a[1]']);
  });

  test('a mistyped path gets the nearest name', async () => {
    const files = { 'exports/orders.csv': csv, 'exports/users.csv': csv, 'docs/a.md': '' };
    await expect(locate(files, 'exports/ordrs.csv')).rejects.toThrow('Did you mean "orders.csv"?');
    await expect(locate(files, 'exports/Orders.csv')).rejects.toThrow('Did you mean "orders.csv"?');
    await expect(locate(files, 'export/orders.csv')).rejects.toThrow('Did you mean "exports"?');
    await expect(locate(files, 'docs')).rejects.toThrow('holds no CSV');
  });

  test('a link back to its own folder is not followed for ever', async () => {
    const folder = await folderWith({ 't/a.csv': csv });
    symlinkSync(join(folder, 't'), join(folder, 't/again'));
    expect((await readTable(join(folder, 't/**'))).rows).toEqual([['1']]);
  });
});

describe('Parquet', () => {
  test('is described by one statement and read in place', async () => {
    const { types, statements, table } = await read(parquet("1::int id, [1] tags, 'x' note"), {
      name: 'dt=1/a[1].parquet',
    });
    expect(types).toEqual(['integer', 'INTEGER[]', 'varchar']);
    expect(statements).toHaveLength(1);
    expect(table.relation).toBe(table.portableRelation);
  });

  test.each([
    ['part-00000-ab.snappy.parquet', 'part-00001-ab.snappy.parquet'],
    ['20210101_120000_00001_abcde_1f', '20210101_120000_00001_abcde_2f'],
    ['000000_0', '000001_0'],
    ['data_0.parquet', 'data_1.parquet'],
  ])('parts such as %s are one table', async (first, second) => {
    const files = { [first]: parquet('1 id'), [second]: parquet('2 id'), _SUCCESS: '', [`.${first}.crc`]: 'x' };
    expect((await table(files)).rows).toEqual([['1'], ['2']]);
  });

  test('parts with other columns or wider types are joined by name', async () => {
    const { rows, notes } = await table({
      'part-0.parquet': parquet("1::int id, 'a' note"),
      'part-1.parquet': parquet("'b' note, 9007199254740993 id, true late"),
    });
    expect(rows).toEqual([
      ['1', 'a', null],
      ['9007199254740993', 'b', 'true'],
    ]);
    expect(notes).toContain('matched by name');
  });

  test.each([
    [
      { 'part-0.parquet': parquet('9007199254740993 id'), 'part-1.parquet': parquet('1::double id') },
      'could be rounded',
    ],
    [{ 'part-0.parquet': parquet('1 id'), 'part-1.parquet': parquet('1 other') }, 'different columns'],
    [{ 'part-0.parquet': parquet('1 id'), 'part-1.csv': csv }, 'mixes parquet and delimited'],
    [{ 'part-0.parquet': parquet('1 id'), '_delta_log/0.json': '{}' }, 'is a Delta table'],
    [{ 'data/a.parquet': parquet('1 id'), 'metadata/v1.metadata.json': '{}' }, 'is an Iceberg table'],
    [{ 'part-0.parquet': 'id\n1\n' }, 'is not what its extension says'],
    [{ 'dt=1/a.csv': csv, 'day=1/a.csv': csv }, 'not in the same kind of partition folder'],
  ])('what would be misread is refused, case %#', async (files, message) => {
    await expect(table(files)).rejects.toThrow(message);
  });
});

describe.each([
  ['a.parquet', (id) => parquet(`${id}::bigint id`)],
  ['a.csv', (id) => `id\n${id}\n`],
  ['a.tsv', (id) => Buffer.from(`\ufeffid\n${id}\n`, 'utf16le')],
  ['a.jsonl', (id) => `{"id":${id}}\n`],
])('a partitioned folder of %s', (name, content) => {
  test('has typed, decoded and NULL partitions', async () => {
    const result = await table(
      {
        [`env=x/t/dt=2021-01-01/hour=07/n=1/at=a%2Fb/${name}`]: content(1),
        [`env=x/t/dt=2021-01-01/hour=07/n=1/at=a%2Fb/b${name}`]: content(2),
        [`env=x/t/dt=__HIVE_DEFAULT_PARTITION__/hour=7/n=20/at=NULL/${name}`]: content(3),
      },
      'env=x/t',
    );
    const partitions = [
      ['2021-01-01', '07', '1', 'a/b'],
      [null, '7', '20', 'NULL'],
    ];
    expect(result.table.partitionColumns.map((column) => column.name)).toEqual(['dt', 'hour', 'n', 'at']);
    expect(result.types).toEqual(['bigint', 'date', 'varchar', 'bigint', 'varchar']);
    expect(result.partitions).toEqual(partitions);
    expect(result.rows).toEqual([0, 0, 1].map((partition, index) => [String(index + 1), ...partitions[partition]]));
  });
});

describe('partitioned folders', () => {
  test('a filter leaves the other partitions unopened', async () => {
    const folder = await folderWith({
      'dt=2021-01-01/a.parquet': parquet('1 id'),
      'dt=2021-01-02/a.parquet': parquet('2 id'),
      'dt=2021-01-03/a.parquet': parquet('3 id'),
    });
    const { table, query } = await readTable(folder);
    writeFileSync(join(folder, 'dt=2021-01-02/a.parquet'), 'spoiled');
    expect(await query(`select id from ${table.relation} t where dt in (date '2021-01-03') or dt is null`)).toEqual([
      ['3'],
    ]);
    await expect(query(`select sum(id) from ${table.relation}`)).rejects.toThrow('a.parquet');
  });

  test('text files may differ in layout, be empty, and repeat the partition column', async () => {
    const { names, rows } = await table({
      'dt=1/a.csv': 'id,dt,note\n7,1,a\n',
      'dt=2/a.csv': 'note;id;dt;late\nb;007;2;x\n',
      'dt=3/a.csv': '',
      'dt=4/a.csv': 'id,dt,note\n',
    });
    expect(names).toEqual(['id', 'note', 'late', 'dt']);
    expect(rows).toEqual([
      ['7', 'a', null, '1'],
      ['007', 'b', 'x', '2'],
    ]);
  });

  test('the word NULL among dates is the NULL partition', async () => {
    const { types, rows, partitions } = await table({ 'dt=2021-01-01/a.csv': csv, 'dt=NULL/a.csv': csv });
    expect(types[1]).toBe('date');
    expect(partitions).toEqual([['2021-01-01'], [null]]);
    expect(rows.map(([, dt]) => [dt])).toEqual(partitions);
  });

  test('linked files and folders are read', async () => {
    const folder = await folderWith({ 't[1].csv/dt=1/a.csv': csv, 'elsewhere/a.csv': 'id\n2\n' });
    symlinkSync(join(folder, 'elsewhere'), join(folder, 't[1].csv/dt=2'));
    symlinkSync(join(folder, 'elsewhere/a.csv'), join(folder, 't[1].csv/dt=1/b.csv'));
    const { rows, table } = await readTable(join(folder, 't[1].csv'));
    expect(table.name).toBe('t[1]');
    expect(rows.map(String)).toEqual(['1,1', '2,1', '2,2']);
  });

  test.each(['1,"x\n2,y\n', '1,"x""y', '1,"'])('an open quote in one of many files is not lost: %j', async (ending) => {
    const days = Object.fromEntries(Array.from({ length: 200 }, (_, day) => [`dt=${day}/a.csv`, 'a,b\n']));
    const files = { ...days, 'dt=0/a.csv': `a,b\n${manyRows((i) => `${i},"x"`, 2000)}${ending}` };
    await expect(table(files)).rejects.toThrow(/Line 2002 of .*dt=0.* opens a quote/);
  });

  test('a closing quote at the very end is no fault', async () => {
    const content = `a,b\n${manyRows((i) => `${i},"x"`, 2000)}1,"y"`;
    expect((await table({ 'dt=1/a.csv': content, 'dt=2/a.csv': content })).table.portableRelation).toContain('dt=*');
  });

  test('a ragged row names its file', async () => {
    await expect(table({ 'dt=1/a.csv': 'a,b\n1,2\n', 'dt=2/a.csv': 'a,b\n1,2\n3\n' })).rejects.toThrow(
      /Line 3 of .*dt=2/,
    );
  });
});

describe('SQL that is kept', () => {
  test('reads later days, by column name and as written', async () => {
    const folder = await folderWith({ 'dt=1/a.csv': 'id,n\n7,1\n' });
    const { relation, columns } = await describeWritten(folder);
    expect(columns.map(({ type }) => type.sql)).toEqual(['bigint', 'bigint', 'bigint']);
    writeFileSync(join(folder, 'dt=1/b.csv'), 'n,id\n2,007\n');
    expect(await (await open()).query(`from ${relation}`)).toEqual([
      ['7', '1', '1'],
      ['007', '2', '1'],
    ]);
  });

  test('is refused for a file that has to be converted', async () => {
    const folder = await folderWith({ 'a.csv': Buffer.from(`\ufeff${csv}`, 'utf16le') });
    await expect(describeWritten(join(folder, 'a.csv'))).rejects.toThrow('Plain SQL cannot read');
  });
});
