import { trino } from '../../dialects/trino.js';
import { KeyprobeError } from '../../errors.js';
import type { Connection, ConnectOptions, QueryResult, Row } from '../connection.js';
import { TrinoCatalog } from './catalog.js';
import { LoginRefused } from './faults.js';
import { deniedProperty, ownProperties } from './session.js';
import { readSettings, type TrinoSettings } from './settings.js';
import { runQuery, runWrite } from './statement.js';
import { Transport } from './transport.js';

/** The first query tests the login, and shows which session properties this server has. */
async function logIn(settings: TrinoSettings, options: ConnectOptions): Promise<[Transport, readonly Row[]]> {
  const transport = new Transport(settings);
  try {
    const { rows } = await runQuery(transport, 'show session', options.signal ?? new AbortController().signal);
    return [transport, rows];
  } catch (error) {
    transport.close();
    const { origin, user, password, token } = settings;
    const mayAsk = origin.startsWith('https:') && password === undefined && token === undefined;
    if (!(error instanceof LoginRefused && mayAsk && user && options.askPassword)) throw error;
    return logIn({ ...settings, password: await options.askPassword(user) }, options);
  }
}

export async function connectTrino(url: string, options: ConnectOptions): Promise<Connection> {
  const settings = readSettings(url, options);
  const [transport, shown] = await logIn(settings, options);
  const own = [...ownProperties(shown, options)].filter(([name]) => !transport.session.has(name));
  for (const [name, value] of own) transport.session.set(name, value);

  const denied = new Set<string>();
  const closing = new AbortController();
  const running = new Set<Promise<unknown>>();

  async function send(run: typeof runQuery, sql: string, signal: AbortSignal): Promise<QueryResult> {
    const sent = own.map(([name]) => name).filter((name) => !denied.has(name));
    try {
      return await run(transport, sql, signal);
    } catch (error) {
      const property = deniedProperty(error);
      const refused = sent.filter((name) => name === property || name.endsWith(`.${property}`));
      if (refused.length === 0) throw error;
      for (const name of refused) {
        denied.add(name);
        transport.session.delete(name);
      }
      return send(run, sql, signal);
    }
  }

  function start(run: typeof runQuery, sql: string, signal?: AbortSignal): Promise<QueryResult> {
    const either = AbortSignal.any(signal ? [signal, closing.signal] : [closing.signal]);
    // Trino refuses a closing semicolon.
    const result = send(run, sql.trimEnd().replace(/;$/, ''), either).finally(() => running.delete(result));
    running.add(result);
    return result;
  }

  const catalog = new TrinoCatalog(settings.home, denied);
  return {
    dialect: trino,
    label: settings.label,
    defaultConcurrency: 4,
    query: (sql, signal) => start(runQuery, sql, signal),
    execute: (sql, signal) => start(runWrite, sql, signal),
    locate: (patterns, run) => catalog.locate(patterns, run),
    describe: (table, run) => catalog.describe(table, run),
    listPartitions: (table, run) => catalog.listPartitions(table, run),
    async close() {
      closing.abort(new KeyprobeError(`The connection to ${settings.label} is closed.`));
      await Promise.allSettled(running);
      transport.close();
    },
  };
}
