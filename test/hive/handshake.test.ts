import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import { expect, test, vi } from 'vitest';
import { Channel } from '../../src/connectors/hive/channel.js';
import { parseHiveUrl } from '../../src/connectors/hive/url.js';
import { PassingFault } from '../../src/connectors/remote/retry.js';
import { RunStopped } from '../../src/errors.js';
import { listenOnLoopback } from '../support/fault-proxy.js';
import { failureOf, open } from './support.js';

// These servers only misbehave. Real ones are in the warehouse suite.

vi.mock('node:module', () => ({
  createRequire: () => (name) => {
    throw new Error(`Cannot find module '${name}'`);
  },
}));

const serve = async (server, parameters = '') =>
  (await listenOnLoopback(server, `hive://me@127.0.0.1:1/ods;${parameters}`)).url;

function firstCall(url, patience = { ms: 30_000 }) {
  const channel = new Channel(
    { url: parseHiveUrl(url), login: { kind: url.includes('nosasl') ? 'nosasl' : 'plain' } },
    new Map(),
  );
  return failureOf(channel.call((driver) => driver.openSession({ client_protocol: 9 }), patience));
}

const saslRefusal = (reason) => Buffer.concat([Buffer.from([3, 0, 0, 0, reason.length]), Buffer.from(reason)]);

const logins = ['auth=plain', 'auth=nosasl', 'transportMode=http', 'ssl=true'];

test.each(logins)('with %s, a server that closes or resets gives a passing fault', async (parameters) => {
  for (const hangUp of ['end', 'resetAndDestroy']) {
    const url = await serve(
      createServer((socket) => socket.once('data', () => socket[hangUp]())),
      parameters,
    );
    expect(await firstCall(url)).toBeInstanceOf(PassingFault);
  }
});

test.each(logins)('with %s, a silent server meets the deadline', async (parameters) => {
  expect((await firstCall(await serve(createServer(), parameters), { ms: 200 })).message).toContain(
    'no answer in 0.2 s',
  );
});

test.each(logins)('with %s, an abort ends the wait for a silent server', async (parameters) => {
  const controller = new AbortController();
  const reason = new RunStopped('interrupt', 'Stopped.');
  const url = await serve(
    createServer(() => controller.abort(reason)),
    parameters,
  );
  await expect(open(url, { signal: controller.signal })).rejects.toBe(reason);
});

test('reads a refusal that arrives a byte at a time, and hides the password that it echoes', async () => {
  const server = createServer({ noDelay: true }, async (socket) => {
    for (const byte of saslRefusal('no user with hunter2')) await sleep(2, socket.write(Buffer.from([byte])));
  });
  await expect(open(await serve(server), { password: 'hunter2' })).rejects.toThrow(
    'refused the login (no user with ***)',
  );
});

test('asks for an LDAP password before it connects, so that no failed login is counted', async () => {
  const received = [];
  const server = createServer((socket) =>
    socket.on('data', (data) => {
      received.push(String(data));
      socket.end(saslRefusal('no'));
    }),
  );
  await failureOf(open(await serve(server, 'auth=ldap'), { askPassword: async () => 'typed' }));
  expect(received).toEqual([expect.stringContaining('\0me\0typed')]);
});

test('names the transport when a web server answers the binary handshake', async () => {
  await expect(open(await serve(createHttpServer()))).rejects.toThrow('transportMode');
});

test.each(['', '<html>Sign in</html>', '\x80\x01\x00\x02'])('takes an HTTP 200 with %j for a fault', async (body) => {
  const server = createHttpServer((_, response) => response.end(Buffer.from(body, 'latin1')));
  const error = await firstCall(await serve(server, 'transportMode=http'));
  expect(error).toBeInstanceOf(PassingFault);
  expect(error.message).not.toContain('no answer');
});

test('passes Retry-After on', async () => {
  const server = createHttpServer((_, response) => response.writeHead(503, { 'retry-after': '7' }).end());
  expect(await firstCall(await serve(server, 'transportMode=http'))).toMatchObject({ retryAfterMs: 7000 });
});

test('keeps the Basic header out of a 401, and does not try again', async () => {
  const requests = [];
  const server = createHttpServer(({ url, headers }, response) => {
    requests.push([url, headers.authorization, headers['x-team']]);
    response.writeHead(401, `Bad ${headers.authorization}`).end();
  });
  const url = await serve(server, 'transportMode=http;http.header.X-Team=dw');
  const shown = inspect(await failureOf(open(url, { password: 'hunter2' })), { depth: null });
  expect(requests).toEqual([['/cliservice', `Basic ${btoa('me:hunter2')}`, 'dw']]);
  expect(shown).toContain('HTTP 401 Bad Basic ***');
  expect(shown).not.toContain(btoa('me:hunter2'));
});

test('says how to get the optional kerberos package', async () => {
  await expect(open(await serve(createServer(), 'auth=kerberos'))).rejects.toThrow('optional package "kerberos"');
});
