import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { connectDuckDb } from '../../src/connectors/duckdb/connect.js';
import { KeyprobeError } from '../../src/errors.js';
import { folderWith, open } from '../files/support.js';
import { root, scratchFolder } from '../support/cli.js';

const endless = 'select sum(hash(i)) from range(1000000000000) t(i)';

async function databaseWith(sql, name = 'shop.duckdb') {
  const db = join(scratchFolder(), name);
  const connection = await connectDuckDb({ db, writable: true });
  await connection.execute(sql);
  await connection.close();
  return db;
}

/** Another Node process that has `connection` open, runs `script`, and is ready once it prints. */
async function otherProcess(options, script, env = {}) {
  const connector = pathToFileURL(join(root, 'dist/connectors/duckdb/connect.js'));
  const code = `const connection = await (await import('${connector}')).connectDuckDb(${JSON.stringify(options)}); ${script}`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', code], { env: { ...process.env, ...env } });
  onTestFinished(() => child.kill('SIGKILL'));
  const ended = once(child, 'close');
  const [printed] = await once(child.stdout, 'data');
  return { child, ended, printed: String(printed).trim() };
}

function useTemporaryFolder(folder = scratchFolder()) {
  vi.stubEnv('TMPDIR', folder);
  onTestFinished(() => vi.unstubAllEnvs());
  return folder;
}

describe('values', () => {
  test.each([
    ['9007199254740993', '9007199254740993'],
    ['12345678901234567890.123456789::decimal(38, 9)', '12345678901234567890.123456789'],
    ["timestamp_ns '2021-01-01 00:00:00.123456789'", '2021-01-01 00:00:00.123456789'],
    ["date 'infinity'", 'infinity'],
    ["'-0.0'::double", '-0'],
    ["chr(65279) || 'x'", '\ufeffx'],
    ["''", ''],
    ['null', null],
  ])('%s is exact', async (sql, text) => {
    expect(await (await open()).query(`select ${sql}`)).toEqual([[text]]);
  });

  test('times are in UTC whatever the zone and calendar of the machine', async () => {
    const sql = "select timestamptz '2021-01-01 08:00:00+08' t, t::varchar, year(t)";
    const script = `console.log((await connection.query(${JSON.stringify(sql)})).rows.join())`;
    const { printed } = await otherProcess({}, script, { TZ: 'America/New_York', LC_ALL: 'th_TH.UTF-8' });
    expect(printed).toBe('2021-01-01 00:00:00+00,2021-01-01 00:00:00+00,2021');
  });
});

describe('statements', () => {
  test('an abort ends running and waiting ones, while files can still be read', async () => {
    const { connection, query } = await open();
    const controller = new AbortController();
    const results = Promise.allSettled(Array.from({ length: 6 }, () => connection.query(endless, controller.signal)));
    await new Promise((resolve) => setTimeout(resolve, 100));
    await stat(root);
    controller.abort('stop');
    expect(await results).toEqual(Array(6).fill({ status: 'rejected', reason: 'stop' }));
    expect(await query('select 1')).toEqual([['1']]);
  });

  test('an abort just after the start is not lost', async () => {
    const { connection } = await open();
    for (let turn = 0; turn < 10; turn++) {
      const controller = new AbortController();
      setImmediate(() => controller.abort('stop'));
      await expect(connection.query(endless, controller.signal)).rejects.toBe('stop');
    }
  });

  test('closing ends those that are running', async () => {
    const { connection } = await open();
    const running = expect(connection.query(endless)).rejects.toThrow('closed');
    await connection.close();
    await running;
  });

  test('a transaction in one call is rolled back when it fails', async () => {
    const { connection, query } = await open();
    await connection.execute('create table t as select 1 a');
    await expect(connection.execute('begin; delete from t; select nothing; commit')).rejects.toThrow(KeyprobeError);
    await connection.execute('insert into t values (2)');
    expect(await query('from t')).toEqual([['1'], ['2']]);
  });

  test('a transaction may span calls', async () => {
    const { connection, query } = await open();
    for (const sql of ['create table t as select 1 a', 'begin', 'delete from t']) await connection.execute(sql);
    expect(await query('from t')).toEqual([['1']]);
    await expect(connection.execute('select nothing')).rejects.toThrow('nothing');
    await connection.execute('rollback');
    expect(await query('from t')).toEqual([['1']]);
  });

  test('extensions are not downloaded', async () => {
    expect(await (await open()).query("select current_setting('autoinstall_known_extensions')")).toEqual([['false']]);
  });
});

describe('temporary files', () => {
  test('a loaded file spills past the memory limit, into a private folder that closing removes', async () => {
    const file = join(scratchFolder(), 'large.csv');
    await (await open()).query(
      `copy (select i id, repeat(md5(i::varchar), 8) note from range(700000) t(i)) to '${file}'`,
    );
    const temporary = useTemporaryFolder();
    const { connection, run } = await open({ memoryLimit: '150MB' });
    const { relation } = await connection.describe({ name: 'large', source: file }, run);
    expect(await run(`select count(distinct id) from ${relation}`)).toEqual([['700000']]);
    const [folder] = readdirSync(temporary);
    expect(statSync(join(temporary, folder)).mode & 0o777).toBe(0o700);
    expect(readdirSync(join(temporary, folder, 'spill'))).not.toEqual([]);
    await connection.close();
    expect(readdirSync(temporary)).toEqual([]);
  });

  test.each([
    ['Ctrl-C', `connection.query('${endless}'); console.log('ready')`, 'SIGINT'],
    ['process.exit', `connection.query('${endless}'); console.log('ready'); setTimeout(() => process.exit(), 200)`],
    ['an end without close', "console.log('ready')"],
  ])('are removed on %s', async (_, script, signal) => {
    const temporary = scratchFolder();
    const { child, ended } = await otherProcess({}, script, { TMPDIR: temporary });
    if (signal) child.kill(signal);
    expect(await ended).toEqual(signal ? [null, signal] : [0, null]);
    expect(readdirSync(temporary)).toEqual([]);
  });

  test('without a folder for them, only what needs one fails', async () => {
    const folder = await folderWith({ 'a.csv': 'id\n1\n', 'b.csv': Buffer.from('\ufeffid\n1\n', 'utf16le') });
    useTemporaryFolder(join(folder, 'missing'));
    const { connection, run } = await open();
    const [plain, converted] = await connection.locate([folder], run);
    expect((await connection.describe(plain, run)).columns).toHaveLength(1);
    await expect(connection.describe(converted, run)).rejects.toThrow('Set TMPDIR');
  });

  test('a bad memory limit is refused and leaves nothing', async () => {
    const temporary = useTemporaryFolder();
    await expect(connectDuckDb({ memoryLimit: 'lots' })).rejects.toThrow('such as 2GB');
    expect(readdirSync(temporary)).toEqual([]);
  });
});

describe('a database file', () => {
  const shop = `
    create table ods_a (id int, "b c" varchar); comment on table ods_a is 'Orders'; comment on column ods_a.id is 'Key';
    create view ods_b as from ods_a; create table "x.y" (id int); alter table ods_a add late date;
    create schema shop; create table shop.shop.ods_a as select 7 seven; create schema raw; create table raw.json (id int)`;

  test('has tables and views, found by name, pattern or schema', async () => {
    const { connection, run } = await open({ db: await databaseWith(shop) });
    const sources = async (...patterns) => (await connection.locate(patterns, run)).map(({ source }) => source);
    expect(await sources()).toEqual(['ods_a', 'ods_b', '"x.y"']);
    expect(await sources('ODS_*', 'main.ods_a', 'shop.*', 'raw.json')).toEqual([
      'ods_a',
      'ods_b',
      'shop.ods_a',
      'raw.json',
    ]);
    await expect(sources('ods_aa')).rejects.toThrow('Did you mean "ods_a"?');
    await expect(sources('shp.ods_a')).rejects.toThrow('Did you mean "shop"?');

    const [table, view, dotted, other] = await Promise.all(
      (await connection.locate(['*', 'shop.ods_a'], run)).map((found) => connection.describe(found, run)),
    );
    expect(table).toMatchObject({
      comment: 'Orders',
      columns: [{ name: 'id', comment: 'Key' }, { name: 'b c' }, { name: 'late' }],
    });
    expect(view.columns).toHaveLength(3);
    expect(await run(`from ${dotted.relation}`)).toEqual([]);
    expect(await run(`from ${other.relation}`)).toEqual([['7']]);
  });

  test.each(['memory.duckdb', "it's a.b.db"])('may be named %s', async (name) => {
    const { query } = await open({ db: await databaseWith('create table t as select 1', name) });
    expect(await Promise.all([query('from t'), query('from t')])).toEqual([[['1']], [['1']]]);
  });

  test('is read-only unless asked', async () => {
    const { connection } = await open({ db: await databaseWith(shop) });
    await expect(connection.execute('drop table raw.json')).rejects.toThrow('read-only');
  });

  test.each([false, true])('takes in nothing of the files that are read beside it (writable: %s)', async (writable) => {
    const db = await databaseWith('create table t (id int)');
    const folder = await folderWith({ 'orders.csv': 'id\n1\n' });
    const { connection, run } = await open({ db, writable });
    const [file] = await connection.locate([join(folder, 'orders.csv')], run);
    expect(await run(`from ${(await connection.describe(file, run)).relation}`)).toEqual([['1']]);
    expect(await connection.locate([], run)).toEqual([{ name: 't', source: 't' }]);
    await expect(connection.locate([join(folder, 'order.csv')], run)).rejects.toThrow('Did you mean "orders.csv"?');
    await connection.close();
    expect(await (await open({ db })).query('select table_name from duckdb_tables()')).toEqual([['t']]);
  });

  test('that is missing, locked or something else gets a clear message', async () => {
    const folder = await folderWith({ 'orders.csv': 'id\n1\n' });
    await expect(connectDuckDb({ db: join(folder, 'no.duckdb') })).rejects.toThrow('There is no DuckDB file');
    expect(existsSync(join(folder, 'no.duckdb'))).toBe(false);
    await expect(connectDuckDb({ db: join(folder, 'orders.csv'), writable: true })).rejects.toThrow(
      'is not a DuckDB file',
    );
    const db = await databaseWith(shop);
    await otherProcess({ db, writable: true }, "console.log('ready'); setInterval(() => connection, 1000)");
    await expect(connectDuckDb({ db })).rejects.toThrow('is locked by another program');
  });
});
