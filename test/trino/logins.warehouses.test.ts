import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect as connectTcp } from 'node:net';
import { dirname, join } from 'node:path';
import { inspect } from 'node:util';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { keyprobe } from '../support/cli.js';
import { testSetting } from '../support/engines.js';
import { listenOnLoopback, startHttpProxy, startTcpProxy } from '../support/fault-proxy.js';
import { failureOf, open } from './support.js';

const [plain, secured, ca, password, token] = ['TRINO', 'TRINO_TLS', 'CA', 'PASSWORD', 'TRINO_TOKEN'].map(testSetting);

describe.skipIf(!secured)('logging in to Trino', () => {
  const { host, port, username: user } = new URL(secured ?? 'trino://unset');
  const trusted = `${secured}?SSLTrustStorePath=${ca}`;
  const whoAmI = async (db, options = {}) => (await (await open(db, options)).run('select current_user'))[0][0];
  afterEach(() => vi.unstubAllEnvs());

  test.each([
    ['a password', () => [trusted, { password }]],
    ['a token', () => [trusted, { token }]],
    ['a token that names the user', () => [`trino://${host}?ca=${ca}`, { token }]],
    ['a password in the URL', () => [`trino://${user}:${encodeURIComponent(password)}@${host}?ca=${ca}`]],
    [
      'a JDBC URL',
      () => [`jdbc:trino://${host}/hive?user=${user}&password=${password}&SSL=true&SSLTrustStorePath=${ca}`],
    ],
    ['a JDBC token', () => [`jdbc:trino://${host}?SSL=true&SSLVerification=NONE&accessToken=${token}`]],
    ['a prompt', () => [trusted, { askPassword: async () => password }]],
  ])('with %s', async (_name, login) => {
    const { connection, run } = await open(...login());
    expect(await run('select current_user')).toEqual([[user]]);
    expect(connection.label).not.toContain(password);
    expect(connection.label).not.toContain(token);
  });

  test.each([
    ['profile', '--format', 'html', '--show-sql'],
    ['check', '--key', 'r_regionkey', '--format', 'json'],
    ['spec'],
  ])('%s shows no password from its URL', async (command, ...flags) => {
    const db = `trino://${user}:${password}@${host}/tpch/tiny?ca=${ca}`;
    const { status, stdout, stderr } = await keyprobe([command, '--db', db, 'region', ...flags]);
    expect(status).toBe(0);
    expect(stdout).toContain('r_regionkey');
    expect(stdout + stderr).not.toContain(password);
  });

  test('nobody is asked for a password that the server does not need', async () => {
    const askPassword = vi.fn();
    await whoAmI(plain, { askPassword });
    expect(askPassword).not.toHaveBeenCalled();
  });

  test('the user is sent without a USER variable', async () => {
    vi.stubEnv('USER', undefined);
    expect(await whoAmI(`trino://${new URL(plain).host}`)).not.toBe('');
  });

  test.each([
    ['a wrong password', { password: 'wr0ng-s3cret' }, /Invalid credentials.*Check the user name/],
    ['a wrong token', { token: 'wr0ng-s3cret' }, /HTTP 401.*Check the token/],
    ['no secret', {}, /Set KEYPROBE_PASSWORD or KEYPROBE_TOKEN/],
  ])('%s is refused, and the error holds no secret at any depth', async (_name, login, message) => {
    const error = await failureOf(open(trusted, login));
    expect(error.message).toMatch(message);
    const whole = inspect(error, { depth: null, showHidden: true });
    expect(whole).not.toMatch(/wr0ng-s3cret|Authorization/i);
  });

  test('an unknown CA is refused, whatever the environment says', async () => {
    vi.stubEnv('NODE_TLS_REJECT_UNAUTHORIZED', '0');
    await expect(open(secured, { password })).rejects.toThrow(/is not trusted.*SSLTrustStorePath/);
  });

  test('plain HTTP to the TLS port says what to add', async () => {
    await expect(open(secured)).rejects.toThrow('SSL=true');
  });

  test.each(['password', 'token'])('a %s never reaches a plain port', async (kind) => {
    const proxy = await startTcpProxy(plain);
    await expect(open(proxy.url, { [kind]: 's3cret' })).rejects.toThrow('does not speak TLS');
    expect(proxy.chunks.map(({ data }) => data).join()).not.toMatch(/s3cret|Authorization/i);
  });

  test('a link that leads from TLS to plain HTTP is not followed', async () => {
    const [key, cert] = ['server.key', 'server.pem'].map((name) => readFileSync(join(dirname(ca), name)));
    const gateway = await startHttpProxy(plain, undefined, { key, cert });
    await expect(open(`${gateway.url}?ca=${ca}`, { token })).rejects.toThrow('go on over plain HTTP');
    expect(gateway.connections()).toBe(1);
  });

  test('a proxy from the environment sees only a tunnel', async () => {
    const seen = [];
    const proxy = createServer((request, response) => {
      seen.push(request.rawHeaders.join());
      response.writeHead(502).end();
    }).on('connect', (request, client) => {
      seen.push(`CONNECT ${request.rawHeaders.join()}`);
      const upstream = connectTcp(Number(port), '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
      client.on('data', (data) => seen.push(String(data))).on('close', () => upstream.destroy());
      client
        .pipe(upstream)
        .on('error', () => client.destroy())
        .pipe(client);
    });
    const { url } = await listenOnLoopback(proxy, 'http://127.0.0.1:0');
    for (const name of ['https_proxy', 'npm_config_https_proxy']) vi.stubEnv(name, url);
    for (const name of ['no_proxy', 'NO_PROXY', 'npm_config_no_proxy']) vi.stubEnv(name, '');

    expect(await whoAmI(trusted, { password })).toBe(user);
    expect(seen, 'loopback is reached directly').toEqual([]);

    // This machine too, under an address that is not loopback and that the certificate does not list.
    const remote = `trino://${user}@0.0.0.0:${port}`;
    await expect(open(`${remote}?SSLVerification=CA`, { password })).rejects.toThrow('SSLTrustStorePath');
    await expect(open(`${remote}?ca=${ca}`, { password })).rejects.toThrow('host name that the certificate lists');
    expect(await whoAmI(`${remote}?ca=${ca}&SSLVerification=CA`, { password })).toBe(user);
    expect(seen[0]).toMatch(/^CONNECT/);
    expect(seen.join()).not.toMatch(/Authorization|X-Trino/i);
  });
});
