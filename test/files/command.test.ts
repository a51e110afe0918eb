import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectDuckDb } from '../../src/connectors/duckdb/connect.js';
import { keyprobe } from '../support/cli.js';
import { folderWith } from './support.js';

async function report(...args) {
  const { status, stdout } = await keyprobe([...args, '--format', 'json']);
  return { status, tables: JSON.parse(stdout).tables };
}

test('a spreadsheet export is profiled as it is', async () => {
  const { status, tables } = await report('profile', 'fixtures/files/stock.csv');
  expect(status).toBe(0);
  expect(tables).toMatchObject([{ name: 'stock', rows: 3, verdict: 'key', key: { columns: ['artikel_nr'] } }]);
  expect(tables[0].columns.map(({ type }) => type)).toEqual(['varchar', 'varchar', 'decimal(18,2)', 'date']);
});

test('an empty or faulty file costs only its own table', async () => {
  const folder = await folderWith({ 'a.csv': 'id\n1\n2\n', 'b.csv': '', 'c.csv': 'id,n\n1,2\n3\n' });
  const { status, tables } = await report('profile', folder);
  expect(status).toBe(2);
  expect(tables.map(({ verdict }) => verdict)).toEqual(['key', 'empty', 'error']);
});

test('a column with a collation has the equality of the engine', async () => {
  const db = join(await folderWith({}), 'codes.duckdb');
  const connection = await connectDuckDb({ db, writable: true });
  await connection.execute(
    "create table t (code varchar collate nocase, n int); insert into t values ('ab', 1), ('AB', 1), ('c', 1)",
  );
  await connection.close();
  const { tables } = await report('check', '--db', db, 't', '--key', 'code,n');
  expect(tables[0]).toMatchObject({ verdict: 'broken-key', key: { duplicateRows: 1 } });
  expect((await report('profile', '--db', db)).tables[0].verdict).not.toBe('key');
});
