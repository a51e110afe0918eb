import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { KeyprobeError } from '../../src/errors.js';
import { describeEngines } from '../support/engines.js';
import { connectionFaults, faultName, gatewayFaults, startHttpProxy, startTcpProxy } from '../support/fault-proxy.js';
import { endlessQuery, failureOf, newSource, open, queriesOf, unfinishedQueries } from './support.js';

const faults = [...connectionFaults, ...gatewayFaults].map((fault) => [faultName(fault), fault]);

const steps = {
  submit: ({ method }) => method === 'POST',
  queue: ({ method, path }) => method === 'GET' && path.includes('/queued/'),
  fetch: ({ method, path }) => method === 'GET' && path.includes('/executing/'),
};

const failWith = (errorName) => ({
  kind: 'rewrite',
  rewrite: (body) => JSON.stringify({ ...JSON.parse(body), error: { errorName, message: 'Injected' } }),
});

describeEngines(
  'Trino behind a faulty gateway',
  (sandbox) => {
    /** Logs in undisturbed. `inject` then decides on each request. */
    async function openBehindProxy(requestTimeout = 30) {
      let decide = () => undefined;
      const source = newSource();
      const proxy = await startHttpProxy(sandbox.db, (request) => decide(request));
      const opened = await open(`${proxy.url}?requestTimeout=${requestTimeout}&source=${source}`, { writable: true });
      proxy.requests.length = 0;
      const inject = (next) => {
        decide = next;
      };
      const injectOnce = (matches, fault) =>
        inject((request) => {
          if (!matches(request)) return undefined;
          inject(() => undefined);
          request.faulted = true;
          return fault;
        });
      const submitted = () => proxy.requests.filter(steps.submit).length;
      return { ...opened, proxy, source, inject, injectOnce, submitted };
    }
    const patience = (fault) => (fault.kind === 'stall' ? 1.5 : 30);
    const noneRunning = (source) =>
      expect.poll(() => unfinishedQueries(sandbox, source), { timeout: 5000 }).toEqual([]);

    test.each(faults)('a query outlasts %s of each step, and runs once', async (_name, fault) => {
      const { run, injectOnce, proxy, source } = await openBehindProxy(patience(fault));
      for (const step of Object.values(steps)) {
        injectOnce(step, fault);
        expect(await run('select x from unnest(array[1, 2, 3]) t(x)')).toEqual([['1'], ['2'], ['3']]);
      }
      expect(proxy.requests.filter(({ faulted }) => faulted)).toHaveLength(3);
      expect(await queriesOf(sandbox, source, "query like '%unnest%'")).toHaveLength(3);
    });

    test('no row is lost or doubled when every page of a long result is lost once', async () => {
      const { run, inject, proxy } = await openBehindProxy();
      const seen = new Set();
      inject(({ path }) => (seen.has(path) ? undefined : seen.add(path) && { kind: 'cut', stage: 'body' }));
      const rows = await run('select l_orderkey, l_linenumber, l_comment from tpch.tiny.lineitem');
      expect(new Set(rows.map(([order, line]) => `${order}/${line}`)).size).toBe(60175);
      expect(rows).toHaveLength(60175);
      expect(proxy.requests.filter(steps.fetch).length).toBeGreaterThan(3);
    });

    test('a query outlasts a reset below HTTP', async () => {
      const proxy = await startTcpProxy(sandbox.db, ({ index }) =>
        index % 4 === 1 ? { kind: 'reset', stage: 'body' } : undefined,
      );
      expect(await (await open(proxy.url)).run('select 1')).toEqual([['1']]);
      expect(proxy.connections()).toBeGreaterThan(1);
    });

    test("a lasting fault ends with the gateway's own words, and the query is cancelled", async () => {
      const { run, inject, source } = await openBehindProxy();
      inject((request) => (steps.fetch(request) ? { kind: 'answer', status: 503, body: 'No backend' } : undefined));
      const error = await failureOf(run(endlessQuery));
      expect(error).toBeInstanceOf(KeyprobeError);
      expect(error.message).toMatch(/HTTP 503: No backend\. Gave up after 7 tries/);
      await noneRunning(source);
    });

    test.each([
      ['a lost worker', failWith('REMOTE_HOST_GONE')],
      ['a restart', { kind: 'answer', status: 404, body: 'Query not found' }],
    ])('a query is run again after %s, and a write is not', async (_name, fault) => {
      const { connection, run, injectOnce, submitted } = await openBehindProxy();
      injectOnce(steps.fetch, fault);
      expect(await run('select 1')).toEqual([['1']]);
      expect(submitted()).toBe(2);
      injectOnce(steps.fetch, fault);
      await expect(connection.execute('select 1')).rejects.toThrow(/Injected|Query not found/);
      expect(submitted()).toBe(3);
    });

    test("a statement's own failure is not retried", async () => {
      const { run, submitted } = await openBehindProxy();
      await expect(run('select 1 / 0')).rejects.toThrow('Division by zero');
      expect(submitted()).toBe(1);
    });

    test.each(faults.filter(([, { status }]) => status !== 429))(
      'a write is not sent again after %s',
      async (_, fault) => {
        const { connection, injectOnce, submitted } = await openBehindProxy(patience(fault));
        injectOnce(steps.submit, fault);
        await expect(connection.execute('create table never (x int)')).rejects.toThrow('was not sent again');
        expect(submitted()).toBe(1);
      },
    );

    test('a write lands once after a 429 and lost pages', async () => {
      const { connection, run, inject } = await openBehindProxy();
      await connection.execute('create table once (x int)');
      const seen = new Set();
      inject((request) => {
        if (seen.has(request.path)) return undefined;
        seen.add(request.path);
        return steps.submit(request) ? { kind: 'answer', status: 429 } : { kind: 'reset', stage: 'response' };
      });
      await connection.execute('insert into once values 1');
      inject(() => undefined);
      expect(await run('select count(*) from once')).toEqual([['1']]);
    });

    test.each(Object.keys(steps))('an abort during the %s step leaves nothing running', async (step) => {
      const { connection, inject, source } = await openBehindProxy();
      const controller = new AbortController();
      const reason = new Error('Stop');
      inject(async (request) => {
        if (!steps[step](request)) return;
        controller.abort(reason);
        // Gives the cancel the chance to overtake this request.
        await sleep(200);
      });
      expect(await failureOf(connection.query(endlessQuery, controller.signal))).toBe(reason);
      await sleep(300);
      await noneRunning(source);
    });

    test.each([{ kind: 'reset' }, { kind: 'stall' }, { kind: 'answer', status: 502 }])(
      'a cancel outlasts a $kind',
      async (fault) => {
        const { connection, injectOnce, source, proxy } = await openBehindProxy();
        injectOnce(({ method }) => method === 'DELETE', fault);
        const failure = failureOf(connection.query(endlessQuery));
        await expect.poll(() => proxy.requests.some(steps.fetch), { timeout: 60_000 }).toBe(true);
        await connection.close();
        expect((await failure).message).toMatch('is closed');
        await noneRunning(source);
      },
    );

    test("the server ends a query that outlives the run's time limit", async () => {
      const { run } = await open(sandbox.db, { timeoutSeconds: 90 });
      expect((await run("show session like 'query_max_run_time'"))[0][1]).toBe('95s');
    });
  },
  ['trino'],
);
