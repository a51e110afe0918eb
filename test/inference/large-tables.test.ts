import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connectDuckDb } from '../../src/connectors/duckdb/connect.js';
import { profile } from '../../src/index.js';
import { folderWith } from '../files/support.js';

// Enough rows for slices and hashes, and for a few 32-bit hashes to collide.
const rows = 210_000;
const random = (seed, size) => `(hash(hash(i) // 7, ${seed}) % ${size})::bigint`;

const tables = {
  independent: {
    p: random(1, 40_000),
    q: `(${random(2, 90_000)} / 100)::decimal(12,2)`,
    r: `date '2020-01-01' + ${random(3, 2000)}::int`,
    s: `'item ' || ${random(4, 150_000)}`,
    u: random(5, 12),
    w: `${random(6, 5000)} / 4`,
  },
  correlated: {
    p: 'i // 4',
    q: 'i % 4',
    r: random(1, 3000),
    s: `${random(1, 3000)} + ${random(2, 3)}`,
    u: random(3, 1_000_000),
    w: `(${random(3, 1_000_000)} // 2)::varchar`,
  },
  skewed: {
    p: `if(i > 100000, 0, i + 1)`,
    q: `if(i between 5000 and 110000, 'none', i::varchar)`,
    r: random(1, 200_000),
    s: random(2, 700),
    u: `case i when 150000 then -0.0::double else i::double end`,
  },
};

async function saved(name, select) {
  const folder = await folderWith({});
  const [db, file] = [join(folder, 'large.duckdb'), join(folder, `${name}.parquet`)];
  const connection = await connectDuckDb({ db, writable: true });
  onTestFinished(() => connection.close());
  await connection.execute(`create table ${name} as ${select}; copy ${name} to '${file}'`);
  return { db, file, connection };
}

async function minimalKeysByCounting(connection, table, names) {
  const sets = names.reduce((found, name) => found.flatMap((set) => [set, [...set, name]]), [[]]).slice(1);
  const keys = [];
  for (const set of sets.sort((a, b) => a.length - b.length)) {
    if (keys.some((key) => key.every((name) => set.includes(name)))) continue;
    const [[distinct]] = (await connection.query(`select count(*) from (select distinct ${set} from ${table})`)).rows;
    if (Number(distinct) === rows) keys.push(set);
  }
  return keys.map(String).sort();
}

test.each(Object.entries(tables))('lists the minimal keys of %s columns as counting does', async (name, columns) => {
  const list = Object.entries(columns).map(([column, value]) => `${value} as ${column}`);
  const { db, file, connection } = await saved(name, `select ${list} from range(${rows}) t(i)`);
  const expected = await minimalKeysByCounting(connection, name, Object.keys(columns));
  await connection.close();
  expect(expected.length).toBeGreaterThan(1);
  for (const source of [{ tables: [file] }, { db }]) {
    const [table] = (await profile({ ...source, all: true })).tables;
    expect(table.minimalKeys.map(String).sort()).toEqual(expected);
    expect(table.minimalKeysPartial).toBeUndefined();
  }
});

test('one late repeat breaks a text key', async () => {
  const { file } = await saved('parcel', `select 'k' || least(i, ${rows - 2}) as parcel_id from range(${rows}) t(i)`);
  const [table] = (await profile({ tables: [file] })).tables;
  expect(table).toMatchObject({ verdict: 'broken-key', key: { duplicateRows: 1 } });
});

test('texts that are equal only by their collation are no key', async () => {
  const code = `if(i = ${rows - 1}, 'K0', 'k' || i) collate nocase`;
  const { db, connection } = await saved('parcel', `select ${code} as parcel_id, i as n from range(${rows}) t(i)`);
  await connection.execute('create view seen as from parcel');
  await connection.close();
  for (const name of ['parcel', 'seen']) {
    const [table] = (await profile({ db, tables: [name], all: true })).tables;
    expect(table.minimalKeys).toEqual([['n']]);
  }
});
