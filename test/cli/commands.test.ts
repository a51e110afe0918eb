import { spawnSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { keyprobe, scratchFolder, startKeyprobe } from '../support/cli.js';
import { parquetFolder } from '../support/tables.js';

const orders = 'fixtures/orders.csv';
const json = async (args) => {
  const { status, stdout } = await keyprobe([...args, '--format', 'json']);
  return { status, ...JSON.parse(stdout) };
};

function csv(text) {
  const path = join(scratchFolder(), 'data.csv');
  writeFileSync(path, text);
  return path;
}

test('profile opens with the verdict, and keeps stderr empty', async () => {
  const { status, stdout, stderr } = await keyprobe(['profile', orders]);
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout.split('\n')[0]).toBe('The key of orders is (order_id, line_no), proven on all 307 rows.');
});

test('check exits 0 for a key, and 1 for a broken one or no rows', async () => {
  expect((await keyprobe(['check', orders, '--key', 'order_id, line_no'])).status).toBe(0);
  expect((await keyprobe(['check', orders, '--key', 'order_id'])).status).toBe(1);
  expect((await keyprobe(['check', csv('id,name\n'), '--key', 'id'])).status).toBe(1);
});

test('check takes awkward column names', async () => {
  const { tables } = await json(['check', csv('"商品 号","a,b","q""t"\n1,1,1\n1,2,1\n'), '--key', '商品 号,"a,b",q"t']);
  expect(tables[0]).toMatchObject({ verdict: 'key', key: { columns: ['商品 号', 'a,b', 'q"t'] } });
});

test.each([
  [['check', orders, '--key', 'order_di'], 'Did you mean "order_id"?'],
  [['profile', 'fixtures/ordres.csv'], 'orders.csv'],
  [['profile'], 'Name a file'],
  [['check', orders], '--key'],
  [['profile', orders, '-o', 'fixtures/shop/model.yaml'], 'names no report format'],
  [['profile', orders, '--where', 'no_such = 1'], 'no_such'],
  [['profile', orders, '--concurrency', '0'], 'whole number'],
  [['profile', '--db', 'trino:/me:hunter2@127.0.0.1'], 'trino://'],
  [['profile', '--dbb=trino://me:hunter2@127.0.0.1'], '--db'],
  [['profile', 'trino://me:hunter2@127.0.0.1'], '--db'],
  [['profile', '--db', 'mysql://me:hunter2@127.0.0.1/x'], 'trino://'],
])('%j exits 2 with advice', async (args, advice) => {
  const { status, stderr } = await keyprobe(args);
  expect(status).toBe(2);
  expect(stderr).toContain(advice);
  expect(stderr).not.toMatch(/\n\s+at |hunter2/);
});

test('--where narrows the scope', async () => {
  const { tables } = await json(['check', orders, '--key', 'order_id', '--where', 'line_no = 1']);
  expect(tables[0]).toMatchObject({ verdict: 'key', rows: 120, scope: { wholeTable: false, where: 'line_no = 1' } });
});

test('a limit on queries ends in undecided, with what is known', async () => {
  const folder = await parquetFolder({ items: 'select i id from range(50) t(i)' });
  const { status, tables, stoppedBy, cost } = await json(['profile', folder, '--max-queries', '3']);
  expect([status, stoppedBy, cost.queries]).toEqual([2, 'max-queries', 3]);
  expect(tables[0]).toMatchObject({
    verdict: 'undecided',
    key: null,
    rows: 50,
    reason: expect.stringContaining('--max-queries'),
  });
});

const endless = ['--where', '(select count(*) from range(100000000000) where hash(range) = 1) >= 0'];

test('a limit on time ends in undecided', async () => {
  const { status, tables } = await json(['profile', orders, ...endless, '--timeout', '3s']);
  expect(status).toBe(2);
  expect(tables[0]).toMatchObject({ verdict: 'undecided', reason: expect.stringContaining('--timeout') });
});

test('Ctrl-C reports what is known and exits 130', async () => {
  const { child, done } = startKeyprobe(['profile', orders, ...endless, '--show-sql', '--format', 'json']);
  child.stderr.on('data', (text) => text.includes('100000000000') && !child.killed && child.kill('SIGINT'));
  const { status, stdout } = await done;
  expect(status).toBe(130);
  expect(JSON.parse(stdout)).toMatchObject({ stoppedBy: 'interrupt', tables: [{ verdict: 'undecided' }] });
});

test('one unreadable table does not lose the others', async () => {
  const folder = await parquetFolder({ good: 'select 1 id' });
  writeFileSync(join(folder, 'bad.parquet'), 'not parquet at all');
  const { status, tables } = await json(['profile', folder]);
  expect(status).toBe(2);
  expect(tables.map(({ verdict }) => verdict)).toEqual(['error', 'key']);
});

test('-o picks the format by extension, and never overwrites an input', async () => {
  const folder = scratchFolder();
  const input = join(folder, 'orders.csv');
  copyFileSync(orders, input);
  for (const source of [input, folder]) expect((await keyprobe(['profile', source, '-o', input])).status).toBe(2);
  expect(readFileSync(input, 'utf8')).toBe(readFileSync(orders, 'utf8'));
  const output = join(folder, 'out', 'report.json');
  expect((await keyprobe(['profile', input, '-o', output])).stdout).toBe('');
  expect(JSON.parse(readFileSync(output, 'utf8')).version).toBe(1);
});

test('a write that runs out of room leaves the old file whole', () => {
  const folder = scratchFolder();
  const output = join(folder, 'report.html');
  writeFileSync(output, 'earlier');
  const command = 'trap "" XFSZ; ulimit -f 8; exec "$0" bin/keyprobe.js profile "$1" -o "$2"';
  const { status, stderr } = spawnSync('sh', ['-c', command, process.execPath, orders, output], { encoding: 'utf8' });
  expect([status, readFileSync(output, 'utf8'), readdirSync(folder)]).toEqual([2, 'earlier', ['report.html']]);
  expect(stderr).toContain('free space');
});

test('a closed pipe is no fault', async () => {
  const { child, done } = startKeyprobe(['profile', orders]);
  child.stdout.destroy();
  expect(await done).toMatchObject({ status: 0, stderr: '' });
});

test.each(['profile', 'check', 'spec', 'generate', 'build'])(
  '%s --help has examples and loads no driver',
  async (command) => {
    const { status, stdout, stderr } = await keyprobe([command, '--help'], { env: { NODE_DEBUG: 'esm' } });
    expect(status).toBe(0);
    expect(stdout).toContain(`Examples:\n  keyprobe ${command}`);
    expect(stderr).toContain('commander');
    expect(stderr).not.toMatch(/@duckdb|trino-client|hive-driver|node_modules\/zod/);
  },
);
