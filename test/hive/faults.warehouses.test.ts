import { describe, expect, test } from 'vitest';
import { KeyprobeError, RunStopped } from '../../src/errors.js';
import { testSetting } from '../support/engines.js';
import { connectionFaults, faultName, gatewayFaults } from '../support/fault-proxy.js';
import { failureOf, open, rowsOf, startProxy, strikeOnce } from './support.js';

const sql = "select explode(array('probe', 'b', 'c'))";
const rows = [['probe'], ['b'], ['c']];

describe.each([
  ['spark', 'binary', testSetting('SPARK')],
  // The scripts start no Spark over HTTP. Point this variable at one of your own.
  ['spark', 'http', process.env.KEYPROBE_TEST_SPARK_HTTP],
  ['hive', 'binary', testSetting('HIVE')],
  ['hive', 'http', testSetting('HIVE_HTTP')],
])('faults on %s over %s', (_engine, transport, server) => {
  const target = `${server};transportMode=${transport}`;
  const faults = transport === 'http' ? [...connectionFaults, ...gatewayFaults] : connectionFaults;
  const onServer = test.runIf(server);

  /** Runs `check` once for each fault, side by side so that the stalls overlap. */
  const underEachFault = (word, after, check) =>
    Promise.all(
      faults.map(async (fault) => {
        const proxy = await startProxy(target, strikeOnce(fault, word, after));
        const connection = await open(fault.kind === 'stall' ? `${proxy.url};socketTimeout=6000` : proxy.url);
        await check(connection, proxy, fault);
        expect(proxy.injected).toEqual([fault]);
      }),
    );

  onServer.each([
    [transport === 'http' ? 'GetInfo' : 'PLAIN', ''],
    ['OpenSession', ''],
    ['ExecuteStatement', "'probe'"],
    ['GetOperationStatus', "'probe'"],
    ['FetchResults', "'probe'"],
    ['CloseOperation', "'probe'"],
  ])('a query outlives any one fault at %s', (word, after) =>
    underEachFault(word, after, async (connection, _proxy, fault) => {
      expect(await rowsOf(connection, sql), faultName(fault)).toEqual(rows);
    }),
  );

  onServer('a write is sent again only where it was turned away', () =>
    underEachFault('ExecuteStatement', "'probe'", async (connection, proxy, fault) => {
      if (fault.status === 429) expect((await connection.execute(sql)).rows).toEqual(rows);
      else await expect(connection.execute(sql), faultName(fault)).rejects.toThrow('may or may not have taken effect');
      expect(proxy.count("'probe'"), faultName(fault)).toBe(fault.status === 429 ? 2 : 1);
    }),
  );

  onServer('a write that has started is not sent again when its result is turned away', async () => {
    const fault = transport === 'http' ? gatewayFaults.find(({ status }) => status === 429) : { kind: 'cut' };
    const proxy = await startProxy(target, strikeOnce(fault, 'FetchResults', "'probe'"));
    await expect((await open(proxy.url)).execute(sql)).rejects.toThrow('not sent again');
    expect(proxy.count("'probe'")).toBe(1);
  });

  test.runIf(server && transport === 'http')('a lost poll does not cost the statement', async () => {
    const proxy = await startProxy(target, strikeOnce({ kind: 'reset' }, 'GetOperationStatus', "'probe'"));
    expect((await (await open(proxy.url)).execute(sql)).rows).toEqual(rows);
    expect(proxy.count("'probe'")).toBe(1);
  });

  onServer('the settings of a lost session hold in the one that replaces it', async () => {
    const proxy = await startProxy(target, strikeOnce({ kind: 'reset' }, "'probe'"));
    const connection = await open(proxy.url);
    await connection.execute('set keyprobe.mark=kept');
    await failureOf(connection.execute(sql));
    expect((await connection.execute('set keyprobe.mark')).rows[0].join('=')).toBe('keyprobe.mark=kept');
  });

  onServer('a fault that stays is an error, never an empty result', async () => {
    let broken = false;
    const proxy = await startProxy(target, (text) =>
      broken && text.includes('FetchResults') ? { kind: 'cut' } : undefined,
    );
    const connection = await open(proxy.url);
    broken = true;
    const error = await failureOf(connection.query(sql));
    expect(error).toBeInstanceOf(KeyprobeError);
    expect(error.message).toMatch(/The connection to hive:\S+ failed .* Gave up after 7 tries/);
  });

  onServer('an abort cancels over a second connection while a poll is held', async () => {
    const controller = new AbortController();
    const reason = new RunStopped('interrupt', 'Stopped.');
    const stall = strikeOnce({ kind: 'stall' }, 'GetOperationStatus', "'probe'");
    const proxy = await startProxy(target, (text) => {
      const fault = stall(text);
      if (fault) controller.abort(reason);
      return fault;
    });
    await expect((await open(proxy.url)).query(sql, controller.signal)).rejects.toBe(reason);
    expect(proxy.count('CancelOperation')).toBe(1);
  });

  onServer('a query that is held up does not hold up another', async () => {
    let other: Promise<unknown> | undefined;
    const proxy = await startProxy(target, async (text) => {
      if (!text.includes("'probe'")) return;
      other = rowsOf(connection, 'select 1');
      await other;
    });
    const connection = await open(proxy.url);
    expect(await rowsOf(connection, sql)).toEqual(rows);
    expect(await other).toEqual([['1']]);
  });
});
