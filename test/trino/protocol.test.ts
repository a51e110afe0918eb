import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { redactor } from '../../src/connectors/remote/secrets.js';
import { answerFault } from '../../src/connectors/trino/faults.js';
import { parsePage } from '../../src/connectors/trino/page.js';
import { readSettings } from '../../src/connectors/trino/settings.js';
import { startHttpProxy } from '../support/fault-proxy.js';
import { failureOf, open } from './support.js';

const page = (fields = {}) => ({
  kind: 'answer',
  status: 200,
  body: JSON.stringify({ id: 'q', stats: { state: fields.nextUri ? 'RUNNING' : 'FINISHED' }, ...fields }),
});

/** A gateway that answers everything itself, in ways that a real Trino cannot be made to. */
const startGateway = (answer) => startHttpProxy('trino://me@127.0.0.1:0/hive/ods', answer);

async function openAfterLogin(answer) {
  const gateway = await startGateway((request) => (request.index === 0 ? page() : answer(request)));
  return { ...(await open(gateway.url)), gateway };
}

test('rows and errors in the very first response count', async () => {
  const { run } = await openAfterLogin(({ body }) =>
    page(body === 'good' ? { data: [[1]] } : { error: { errorName: 'SYNTAX_ERROR', message: 'At once' } }),
  );
  expect(await run('good')).toEqual([['1']]);
  await expect(run('bad')).rejects.toThrow('Trino: At once (SYNTAX_ERROR).');
});

test.each([
  '',
  '<html>Sign in</html>',
  'null',
  '{}',
  '{"id":"q","stats":{"state":"RUNNING"}}',
  '{"id":"q","stats":{"state":"FAILED"}}',
  '{"id":"q","stats":{"state":"FINISHED"},"data":{"segments":[]}}',
  '{"id":"q","stats":{"state":"FINISHED"},"data":[[1],[2',
  '{"id":"q","stats":{"state":"RUNNING"},"nextUri":"nowhere"}',
])('%j is no result', (body) => {
  expect(parsePage(body)).toBeUndefined();
});

test('an error quotes a web page, but not a broken result, which may hold rows', () => {
  const messageFor = (body) => answerFault({ status: 200, headers: {}, body }, readSettings('trino://db', {})).message;
  expect(messageFor('<style>p {}</style><h1>Sign in</h1>')).toContain('a Trino result: Sign in.');
  expect(messageFor('{"data":[["ann@example.com"')).not.toContain('ann');
});

test('a slow answer is awaited past the life of an idle socket', async () => {
  const { run, gateway } = await openAfterLogin(() => sleep(4500, page({ data: [[1]] })));
  expect(await run('select 1')).toEqual([['1']]);
  expect(gateway.requests).toHaveLength(2);
});

test('Retry-After is honoured', async () => {
  const times = [];
  const { run } = await openAfterLogin(() =>
    times.push(Date.now()) === 1 ? { kind: 'answer', status: 429, headers: { 'retry-after': '1' } } : page(),
  );
  await run('select 1');
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(1000);
});

test('polls that return at once are spaced, and share one socket', async () => {
  const { connection, gateway } = await openAfterLogin(({ method, headers }) =>
    method === 'DELETE' ? { kind: 'answer', status: 204 } : page({ nextUri: `http://${headers.host}/next` }),
  );
  await expect(connection.query('select 1', AbortSignal.timeout(1000))).rejects.toThrow('timeout');
  expect(gateway.requests.length).toBeLessThan(40);
  expect(gateway.requests.at(-1).method).toBe('DELETE');
  expect(gateway.connections()).toBeLessThanOrEqual(2);
});

test('a redirect is not followed', async () => {
  const other = await startGateway(() => page());
  const location = `http://127.0.0.1:${other.port}/login?code=s3cret`;
  const gateway = await startGateway(() => ({ kind: 'answer', status: 307, headers: { location } }));
  const error = await failureOf(open(gateway.url));
  expect(error.message).toContain(`redirects to http://127.0.0.1:${other.port}, and`);
  expect(inspect(error)).not.toContain('s3cret');
  expect(other.requests).toEqual([]);
});

test('a closed port is reported without retries', async () => {
  const gateway = await startGateway(() => page());
  gateway.close();
  await expect(open(gateway.url)).rejects.toThrow(/ECONNREFUSED.*Check the host and the port\.$/);
});

test('an abort ends connecting to a silent server', async () => {
  const controller = new AbortController();
  const gateway = await startGateway(() => controller.abort(new Error('Stop')) ?? { kind: 'stall' });
  await expect(open(gateway.url, { signal: controller.signal })).rejects.toThrow('Stop');
});

test('a secret is hidden in each encoding in which it may be echoed', () => {
  const echoed = `p"w/d p%22w%2Fd p\\"w/d Basic ${btoa('me:p"w/d')}`;
  expect(redactor('me', ['p"w/d', undefined])(echoed)).toBe('*** *** *** Basic ***');
});
