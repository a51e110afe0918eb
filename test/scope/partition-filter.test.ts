import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { connect } from '../../src/connectors/connect.js';
import { parseColumnType } from '../../src/dialects/column-type.js';
import { dialects } from '../../src/dialects/index.js';
import { resolveScope } from '../../src/probes/scope.js';

const duckdb = await connect({});
afterAll(() => duckdb.close());

/** The scope of a warehouse table with these partitions, and the ones among `rows` that DuckDB finds to pass it. */
async function scopeOf(types, partitions, options = { defaultLast: 7 }, rows = partitions) {
  const columns = Object.entries(types).map(([name, type]) => ({ name, type: parseColumnType(type) }));
  const warehouse = { dialect: dialects.trino, listPartitions: async () => partitions };
  const table = { columns, partitionColumns: columns.map(({ name }) => ({ name })) };
  const { scope, filter } = await resolveScope(warehouse, table, options, undefined);
  const constant = (value, i) => `cast(${value === null ? 'null' : `'${value}'`} as ${columns[i].type.sql})`;
  const values = rows.map((row, index) => `(${index}, ${row.map(constant).join(', ')})`);
  const names = columns.map(({ name }) => `"${name}"`);
  const found = await duckdb.query(
    `select place from (values ${values}) t(place, ${names}) where ${filter} order by place`,
  );
  return { scope, filter, picked: found.rows.map(([index]) => rows[index]) };
}

const day = (index) => new Date(Date.UTC(2020, 11, 1 + index)).toISOString().slice(0, 10);
const days = (count) => Array.from({ length: count }, (_, index) => day(index));
const parts = (date) => date.split('-').map(Number);

describe('the default scope is the newest seven dates', () => {
  test.each([
    ['date', (date) => date],
    ['timestamp', (date) => `${date} 00:00:00`],
    ['integer', (date) => date.replaceAll('-', '')],
    ['varchar', (date) => date.replaceAll('-', '')],
    ['varchar', (date) => date.replaceAll('-', '/')],
    ['varchar', (date) => parts(date).join('-')],
    ['varchar', (date) => date.split('-').reverse().join('.')],
    ['varchar', (date) => (parts(date)[2] % 2 ? date : date.replaceAll('-', ''))],
  ])('of a %s column, spelling %#', async (type, spell) => {
    const partitions = days(44).map((date) => [spell(date)]);
    const { scope, picked } = await scopeOf({ dt: type }, partitions.toReversed(), undefined, partitions);
    expect(picked).toEqual(partitions.slice(-7));
    expect(scope).toEqual({
      wholeTable: false,
      partitions: { column: 'dt', scanned: 7, total: 44, from: spell(day(37)), to: spell(day(43)) },
    });
  });

  test.each([
    [{ dt: 'varchar', hour: 'integer' }, (date, part) => [date, `${part}`]],
    [{ region: 'varchar', dt: 'date' }, (date, part) => [`r${part}`, date]],
    [{ ds: 'bigint' }, (date, part) => [`${date.replaceAll('-', '')}0${part}`]],
    [{ month: 'varchar', dt: 'varchar', n: 'integer' }, (date, part) => [date.slice(0, 7), date, `${part}`]],
    [{ month: 'varchar', day: 'varchar', n: 'integer' }, (date, part) => [date.slice(0, 7), date.slice(8), `${part}`]],
    [{ year: 'integer', month: 'integer', day: 'integer', h: 'integer' }, (d, part) => [...parts(d), part].map(String)],
    [{ p_y: 'varchar', p_m: 'varchar', p_d: 'varchar', h: 'varchar' }, (date, part) => [...date.split('-'), `${part}`]],
  ])('with all their parts, in %o', async (types, spell) => {
    const partitions = days(35).flatMap((date) => [spell(date, 1), spell(date, 2)]);
    const arrivals = [spell(day(34), 3), spell(day(35), 1)];
    const { scope, picked } = await scopeOf(types, partitions, undefined, [...partitions, ...arrivals]);
    expect(picked).toEqual(partitions.slice(-14));
    expect(scope.partitions).toMatchObject({ scanned: 14, total: 70 });
  });

  test('and never NULL or junk', async () => {
    const dated = days(9).map((date) => [date]);
    const { scope, picked } = await scopeOf({ dt: 'varchar' }, [[null], ['tmp'], ['2021-13-45'], ...dated]);
    expect(picked).toEqual(dated.slice(-7));
    expect(scope.partitions.total).toBe(12);
  });
});

test.each([
  ['seven dates, NULL and junk', 'varchar', [...days(7), null, 'tmp']],
  ['regions', 'varchar', [...'abcdefghij']],
  ['load numbers', 'integer', [...'123456789']],
  ['dates with two readings', 'varchar', [...'123456789'].map((n) => `0${n}-02-2021`)],
  ['a type that cannot be listed', 'double', ['0.1', null]],
])('the default scope of %s is the whole table', async (_name, type, values) => {
  const partitions = values.map((value) => [value]);
  expect(await scopeOf({ p: type }, partitions)).toMatchObject({ scope: { wholeTable: true }, picked: partitions });
});

test.each([
  [['9', '10', '11']],
  [['batch_9', 'batch_10', 'batch_11']],
  [['2020-W52', '2021-W1', '2021-W10']],
  [['20210101', '20210102', '30001231']],
  [['202011', '202012', '202101']],
])('--last takes the highest of %o', async (values) => {
  const partitions = values.map((value) => [value]);
  expect((await scopeOf({ p: 'varchar' }, partitions, { last: 2 })).picked).toEqual(partitions.slice(1));
});

test('the filter for thousands of partitions is short, and leaves out one that arrives later', async () => {
  const partitions = [...days(3000), '9999-12-31', 'unknown', null].map((value) => [value]);
  const { filter, picked } = await scopeOf({ dt: 'varchar' }, partitions, {}, [...partitions, [day(3000)]]);
  expect(picked).toEqual(partitions);
  expect(filter.length).toBeLessThan(200);
});

test('a filter picks just the partitions that the scope counts', async () => {
  const date = fc.oneof(
    { weight: 20, arbitrary: fc.nat(90).map(day) },
    { weight: 1, arbitrary: fc.constantFrom(null, 'x') },
  );
  const partition = fc.tuple(fc.constantFrom('eu', 'US', '华东', null), date);
  const partitions = fc.uniqueArray(partition, { minLength: 10, maxLength: 120, size: 'max', selector: String });
  await fc.assert(
    fc.asyncProperty(partitions, fc.integer({ min: 1, max: 70 }), async (all, last) => {
      const dates = [...new Set(all.map(([, dt]) => dt).filter((dt) => dt?.startsWith('2')))].sort();
      const expected = last < dates.length ? all.filter(([, dt]) => dates.slice(-last).includes(dt)) : all;
      const { scope, picked } = await scopeOf({ region: 'varchar', dt: 'varchar' }, all, { last });
      expect(picked).toEqual(expected);
      expect(scope.partitions?.scanned ?? all.length).toBe(expected.length);
      expect(scope.wholeTable).toBe(expected === all);
    }),
    { seed: 3, numRuns: 60 },
  );
});

describe('--where', () => {
  const partitions = days(20).map((date) => [date]);
  const narrowed = (options) => scopeOf({ dt: 'varchar' }, partitions, { defaultLast: 7, ...options });

  test('takes the place of the default', async () => {
    const where = `dt = '${day(0)}'`;
    expect(await narrowed({ where })).toMatchObject({ scope: { wholeTable: false, where }, picked: [[day(0)]] });
  });

  test.each(['true or true', 'true -- a note (', "where ')' <> ';' /* ) */;"])(
    '%s stays within --last',
    async (where) => {
      expect((await narrowed({ where, last: 1 })).picked).toEqual([[day(19)]]);
    },
  );

  test.each(['true) or (true', 'true; select 1', "dt = 'a", 'true /*', '-- nothing'])(
    '%s is refused',
    async (where) => {
      await expect(narrowed({ where })).rejects.toThrow('not one SQL condition');
    },
  );
});
