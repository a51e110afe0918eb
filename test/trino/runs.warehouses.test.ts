import { beforeAll, expect, test } from 'vitest';
import { check, exitCodeOf, KeyprobeError, profile } from '../../src/index.js';
import { keyprobe, startKeyprobe } from '../support/cli.js';
import { describeEngines } from '../support/engines.js';
import { connectionFaults, gatewayFaults, seededRandom, startHttpProxy } from '../support/fault-proxy.js';
import { newSource, queriesOf, unfinishedQueries } from './support.js';

const passingFaults = [...connectionFaults, ...gatewayFaults];

/** After one of these, the query is lost for good. */
const fatalFaults = [
  { kind: 'answer', status: 500, body: 'Gateway broke' },
  { kind: 'answer', status: 401, body: 'Gateway broke', stage: 'response' },
  {
    kind: 'rewrite',
    rewrite: (body) => JSON.stringify({ ...JSON.parse(body), error: { errorName: 'X', message: 'Gateway broke' } }),
  },
];

const findings = ({ name, rows, verdict, key, foreignKeys }) => ({
  name,
  rows,
  verdict,
  key: key && [key.columns, key.duplicateRows, key.nullRows],
  links: foreignKeys.map(({ columns, table, orphanRows }) => [columns, table, orphanRows]),
});

describeEngines(
  'a whole run',
  (sandbox) => {
    const numbers = (count) => `unnest(sequence(1, ${count})) t(n)`;
    const tables = ['customers', 'orders'];
    const commands = {
      profile: (db) => profile({ db, tables }),
      check: (db) => check({ db, tables, key: ['id'] }),
    };
    const truth = {};

    beforeAll(async () => {
      await sandbox.run(
        `create table customers as select n as id, n % 3 as tier from ${numbers(40)}`,
        `create table orders as select least(n, 199) as id, n % 40 + 1 as customer_id from ${numbers(200)}`,
        `create view endless as select a as id from unnest(sequence(1, 9999)) a(a), unnest(sequence(1, 9999)) b(b),
           unnest(sequence(1, 9999)) c(c) where cast(a as bigint) * b * c % 1000003 = -1`,
      );
      for (const [name, command] of Object.entries(commands)) truth[name] = await command(sandbox.db);
      for (const report of Object.values(truth)) {
        expect(report.tables.map(({ verdict }) => verdict)).toEqual(['key', 'broken-key']);
      }
    });

    /** Spoils a share of the requests, but never one request more than twice in a row. */
    async function startFlakyProxy(seed, share) {
      const random = seededRandom(seed);
      const strikes = new Map();
      const injected = [];
      const proxy = await startHttpProxy(sandbox.db, ({ path, body }) => {
        const struck = strikes.get(path + body) ?? 0;
        if (struck >= 2 || random() >= share) return undefined;
        strikes.set(path + body, struck + 1);
        injected.push(passingFaults[Math.floor(random() * passingFaults.length)]);
        return injected.at(-1);
      });
      return { db: `${proxy.url}?requestTimeout=2`, injected };
    }

    test('gives the same findings through 200 seeded passing faults', async () => {
      const injected = [];
      for (let round = 0; injected.length < 200; round++) {
        const runs = Object.entries(commands).flatMap(([name, command], index) =>
          [0, 1].map(async (twin) => {
            const proxy = await startFlakyProxy(round * 4 + index * 2 + twin, 0.25);
            const report = await command(proxy.db);
            expect(report.tables.map(findings)).toEqual(truth[name].tables.map(findings));
            expect(exitCodeOf(report)).toBe(exitCodeOf(truth[name]));
            injected.push(...proxy.injected);
          }),
        );
        await Promise.all(runs);
      }
      expect(new Set(injected).size).toBe(passingFaults.length);
    });

    test.each(Object.keys(commands))(
      '%s never succeeds or errs in a verdict, whichever query is lost',
      async (name) => {
        const random = seededRandom(7);
        for (let lost = 0; lost <= truth[name].cost.queries; lost++) {
          const fault = fatalFaults[Math.floor(random() * fatalFaults.length)];
          let submitted = 0;
          const proxy = await startHttpProxy(sandbox.db, ({ method }) =>
            method === 'POST' && submitted++ === lost ? fault : undefined,
          );
          const report = await commands[name](proxy.url).catch((error) => error);
          if (report instanceof Error) {
            expect(report).toBeInstanceOf(KeyprobeError);
            expect(report.message).toContain('Gateway broke');
            continue;
          }
          expect(exitCodeOf(report), `query ${lost}`).toBe(2);
          expect(JSON.stringify(report)).toContain('Gateway broke');
          const decided = report.tables.filter(({ verdict }) => verdict !== 'error');
          expect(decided.length, 'the other table is still reported').toBeGreaterThan(0);
          for (const table of decided) {
            const expected = findings(truth[name].tables.find((other) => other.name === table.name));
            expect(findings(table)).toEqual({ ...expected, links: expect.anything() });
          }
        }
      },
    );

    test('the command outlasts passing faults', async () => {
      const { db, injected } = await startFlakyProxy(99, 0.3);
      const { status, stdout } = await keyprobe(['check', '--db', db, ...tables, '--key', 'id', '--format', 'json']);
      expect(JSON.parse(stdout).tables.map(findings)).toEqual(truth.check.tables.map(findings));
      expect(status).toBe(1);
      expect(injected.length).toBeGreaterThan(5);
    });

    test.each([{ kind: 'cut' }, { kind: 'answer', status: 200, body: '<p>Sign in</p>' }])(
      'the command exits 2, with no stack trace, where every probe meets a $kind',
      async (fault) => {
        const proxy = await startHttpProxy(sandbox.db, ({ body }) => (body.includes('count(') ? fault : undefined));
        const { status, stdout, stderr } = await keyprobe(['check', '--db', proxy.url, 'customers', '--key', 'id']);
        expect(status).toBe(2);
        expect(stdout + stderr).toContain('Gave up');
        expect(stdout + stderr).not.toMatch(/^\s+at .*:\d+/m);
      },
    );

    test.each([
      ['Ctrl-C', [], 130, 'interrupt'],
      ['--timeout', ['--timeout', '20'], 2, 'timeout'],
    ])('%s cancels the running query and reports what is known', async (_name, flags, exit, stoppedBy) => {
      const source = newSource();
      const db = `${sandbox.db}?source=${source}`;
      const args = ['check', '--db', db, 'customers', 'endless', '--key', 'id', '--format', 'json', ...flags];
      const { child, done } = startKeyprobe(args);
      const probes = (table, condition) =>
        queriesOf(sandbox, source, `query like '%count(%"${table}"%' and ${condition}`);
      const waitFor = (table, state) =>
        expect.poll(() => probes(table, `state = '${state}'`), { timeout: 120_000, interval: 500 }).not.toEqual([]);
      if (stoppedBy === 'interrupt') {
        await waitFor('customers', 'FINISHED');
        await waitFor('endless', 'RUNNING');
        child.kill('SIGINT');
      }

      const { status, stdout } = await done;
      await expect.poll(() => unfinishedQueries(sandbox, source), { timeout: 5000 }).toEqual([]);
      expect(await probes('endless', "error_code = 'USER_CANCELED'")).toHaveLength(1);
      expect(status).toBe(exit);
      expect(JSON.parse(stdout)).toMatchObject({ stoppedBy, tables: [{ verdict: 'key' }, { verdict: 'undecided' }] });
    });
  },
  ['trino'],
);
