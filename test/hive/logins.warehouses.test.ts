import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inspect } from 'node:util';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { testSetting } from '../support/engines.js';
import { startHttpProxy } from '../support/fault-proxy.js';
import { failureOf, open, rowsOf } from './support.js';

const password = testSetting('PASSWORD');

/** Two at once, so that a second connection logs in as well. */
async function expectToWork(db, options = {}) {
  const connection = await open(db, options);
  expect(await Promise.all([rowsOf(connection, 'select 1'), rowsOf(connection, 'select 2')])).toEqual([
    [['1']],
    [['2']],
  ]);
  return connection;
}

describe.runIf(testSetting('HIVE_NOSASL'))('NOSASL on hive', () => {
  test('logs in', () => expectToWork(`${testSetting('HIVE_NOSASL')};auth=noSasl`));

  // This server also restricts four settings. One is needed for exact results, and already has the right value.
  test('works on a server that refuses settings', async () => {
    const connection = await expectToWork(`${testSetting('HIVE_NOSASL')};auth=noSasl`);
    await expect(connection.execute('set hive.optimize.metadataonly=false')).rejects.toThrow('Cannot modify');
  });

  test('a URL that leaves it out fails, and names what to check', async () => {
    await expect(open(testSetting('HIVE_NOSASL'))).rejects.toThrow('transportMode, ssl and auth');
  });
});

describe.each([
  ['binary', testSetting('HIVE_TLS')],
  ['http', testSetting('HIVE_HTTPS')],
])('a password on hive over %s with TLS', (transport, server) => {
  const untrusting = `${server};transportMode=${transport};ssl=true`;
  const url = `${untrusting};sslTrustStore=${testSetting('CA')}`;
  const onServer = test.runIf(server);

  onServer('comes from the options', () => expectToWork(url, { password }));

  onServer('comes from a JDBC URL, and stays out of the label', async () => {
    const jdbc = `${url.replace(/^hive:\/\/keyprobe@/, 'jdbc:hive2://')};user=keyprobe;password=${encodeURIComponent(password)}`;
    expect(inspect(await expectToWork(jdbc), { depth: null })).not.toContain(password);
  });

  onServer('is asked for once, where the server wants one', async () => {
    const askPassword = vi.fn(async () => password);
    await expectToWork(url, { askPassword });
    expect(askPassword.mock.calls).toEqual([['keyprobe']]);
  });

  onServer('that is missing is named', async () => {
    await expect(open(url)).rejects.toThrow('KEYPROBE_PASSWORD');
  });

  onServer('that is wrong is not shown, in any encoding', async () => {
    const shown = inspect(await failureOf(open(url, { password: 'wrong-secret' })), { depth: null });
    expect(shown).toContain('refused the login');
    expect(shown).not.toMatch(new RegExp(`wrong-secret|${btoa('keyprobe:wrong-secret')}`));
  });

  onServer('is not sent to a server whose certificate is not trusted', async () => {
    await expect(open(untrusting, { password })).rejects.toThrow(/is not trusted .*sslTrustStore/);
  });
});

describe.each([
  ['binary', testSetting('HIVE_KERBEROS')],
  ['http', testSetting('HIVE_KERBEROS_HTTP')],
])('Kerberos on hive over %s', (transport, server) => {
  const url = `${server};transportMode=${transport}`;
  const onServer = test.runIf(server);

  onServer('logs in with the ticket that kinit left', () =>
    expectToWork(`${url};principal=${testSetting('HIVE_PRINCIPAL')}`),
  );

  onServer('reads _HOST as the host of the URL', () => expectToWork(`${url};principal=hive/_HOST@KEYPROBE.TEST`));

  onServer('tells a user with no ticket to run kinit', async () => {
    vi.stubEnv('KRB5CCNAME', join(scratchFolder(), 'none'));
    onTestFinished(() => void vi.unstubAllEnvs());
    await expect(open(`${url};auth=kerberos`)).rejects.toThrow('Run kinit');
  });

  onServer('tells a user with no principal to add one', async () => {
    await expect(open(url)).rejects.toThrow('add ;principal=');
  });
});

test.runIf(testSetting('HIVE_HTTP'))(
  'a token reaches a gateway on hive as a bearer, and is not shown when refused',
  async () => {
    const ca = testSetting('CA');
    const [key, cert] = ['server.key', 'server.pem'].map((name) => readFileSync(join(dirname(ca), name)));
    const gateway = await startHttpProxy(testSetting('HIVE_HTTP'), () => ({ kind: 'answer', status: 401 }), {
      key,
      cert,
    });
    const error = await failureOf(open(`${gateway.url};transportMode=http;sslTrustStore=${ca}`, { token: 'my.token' }));
    expect(gateway.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer my.token']);
    expect(error.message).toContain('KEYPROBE_TOKEN is current');
    expect(inspect(error)).not.toContain('my.token');
  },
);
