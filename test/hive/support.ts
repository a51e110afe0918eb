import { onTestFinished } from 'vitest';
import { connect } from '../../src/connectors/connect.js';
import { startHttpProxy, startTcpProxy } from '../support/fault-proxy.js';

/** A connection that closes when the current test ends. */
export async function open(db, options = {}) {
  const connection = await connect({ db, ...options });
  onTestFinished(() => connection.close());
  return connection;
}

export const rowsOf = async (connection, sql) => (await connection.query(sql)).rows;

export const failureOf = (promise) =>
  promise.then(
    () => Promise.reject(new Error('It did not fail.')),
    (error) => error,
  );

/** A proxy for either transport. `decide` gets each request as text, in which Thrift names the call. */
export async function startProxy(target, decide) {
  const sent = [];
  const injected = [];
  async function see(text) {
    sent.push(text);
    const fault = await decide(text);
    if (fault) injected.push(fault);
    return fault;
  }
  const { url } = target.includes('transportMode=http')
    ? await startHttpProxy(target, ({ body }) => see(body))
    : await startTcpProxy(target, ({ data }) => see(String(data)));
  return { url, injected, count: (word) => sent.filter((text) => text.includes(word)).length };
}

/** Strikes once: at the first request that holds `word`, from the one that holds `after` on. */
export function strikeOnce(fault, word, after = '') {
  let state = 'waiting';
  return (text) => {
    if (state === 'waiting' && text.includes(after)) state = 'armed';
    if (state !== 'armed' || !text.includes(word)) return undefined;
    state = 'struck';
    return fault;
  };
}
