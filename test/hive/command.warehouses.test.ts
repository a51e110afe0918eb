import { beforeAll, expect, test } from 'vitest';
import { keyprobe, startKeyprobe } from '../support/cli.js';
import { describeEngines, testSetting } from '../support/engines.js';
import { connectionFaults, gatewayFaults, seededRandom } from '../support/fault-proxy.js';
import { startProxy } from './support.js';

describeEngines(
  'the command behind a proxy',
  (sandbox) => {
    // Hive takes the HTTP transport and Spark the binary one, so that both are covered.
    const overHttp = sandbox.engine === 'hive' && testSetting('HIVE_HTTP');
    const target = () =>
      overHttp ? `${overHttp.replace(/\/default$/, `/${sandbox.schema}`)};transportMode=http` : sandbox.db;
    const faults = [...connectionFaults, ...(overHttp ? gatewayFaults : [])].filter(({ kind }) => kind !== 'stall');
    const tablesOf = ({ stdout }) => JSON.parse(stdout).tables;

    beforeAll(async () => {
      const rows = Array.from({ length: 60 }, (_, n) => [n, n === 7 ? 8 : n]);
      await sandbox.createTable('orders', { order_id: 'int', ticket: 'int' }, rows);
    });

    test.each([
      [['profile', 'orders'], 0, { verdict: 'key', rows: 60, key: { columns: ['order_id'] } }],
      [['check', 'orders', '--key', 'ticket'], 1, { verdict: 'broken-key', rows: 60, key: { duplicateRows: 1 } }],
    ])('%j gives the right verdict or exit 2 under seeded faults', async (args, status, table) => {
      const runs = await Promise.all(
        [1, 2, 3].map(async (seed) => {
          const random = seededRandom(seed * 7919 + status);
          // Setting a first session up takes dozens of calls, which at one rate would draw every fault.
          let rate = 0.01;
          const proxy = await startProxy(target(), (text) => {
            if (text.includes('-- keyprobe')) rate = 0.15;
            return random() < rate ? faults[Math.floor(random() * faults.length)] : undefined;
          });
          return {
            ...(await keyprobe([...args, '--db', proxy.url, '--format', 'json'])),
            faults: proxy.injected.length,
          };
        }),
      );
      for (const run of runs) {
        expect(run.stderr).not.toMatch(/\n\s+at /);
        if (run.status === 2) expect(run.stderr + run.stdout).toContain('Gave up after');
        else expect({ status: run.status, tables: tablesOf(run) }).toMatchObject({ status, tables: [table] });
      }
      expect(runs.filter((run) => run.status === status && run.faults > 0)).not.toEqual([]);
    });

    /** Stalls every poll from the first scan on. */
    function stallingScans(onStall = () => {}) {
      let scanning = false;
      return startProxy(target(), (text) => {
        scanning ||= /select .*`orders`/s.test(text);
        if (!scanning || !text.includes('GetOperationStatus')) return undefined;
        onStall();
        return { kind: 'stall' };
      });
    }

    test('Ctrl-C cancels on the server and exits 130', async () => {
      const proxy = await stallingScans(() => running.child.killed || running.child.kill('SIGINT'));
      const running = startKeyprobe(['profile', 'orders', '--db', proxy.url, '--format', 'json']);
      const run = await running.done;
      expect({ status: run.status, tables: tablesOf(run) }).toMatchObject({
        status: 130,
        tables: [{ verdict: 'undecided' }],
      });
      expect(proxy.count('CancelOperation')).toBeGreaterThan(0);
    });

    test('--timeout cancels on the server and exits 2', async () => {
      const proxy = await stallingScans();
      const run = await keyprobe(['profile', 'orders', '--db', proxy.url, '--format', 'json', '--timeout', '15']);
      expect({ status: run.status, tables: tablesOf(run) }).toMatchObject({
        status: 2,
        tables: [{ verdict: 'undecided' }],
      });
      expect(proxy.count('CancelOperation')).toBeGreaterThan(0);
    });
  },
  ['spark', 'hive'],
);
