import { dialects } from '../../dialects/index.js';
import { KeyprobeError, messageOf } from '../../errors.js';
import type { Connection, ConnectOptions, QueryResult } from '../connection.js';
import { PassingFault, withRetries } from '../remote/retry.js';
import { askForPassword, redactor } from '../remote/secrets.js';
import { hiveCatalog } from './catalog.js';
import { DeclaredKeys } from './declared-keys.js';
import { chooseLogin, type Endpoint, LoginRefused } from './login.js';
import { briefBackoff, Session } from './session.js';
import { SessionPool } from './session-pool.js';
import { requestedConfiguration, type SessionSetup, setUp } from './settings.js';
import { parseHiveUrl } from './url.js';

/** Keeps secrets out of whatever `work` fails with. The signal's own reason passes as it is. */
async function discreetly<T>({ url, login }: Endpoint, work: Promise<T>, signal?: AbortSignal): Promise<T> {
  try {
    return await work;
  } catch (error) {
    signal?.throwIfAborted();
    const secret = 'token' in login ? login.token : 'password' in login ? login.password : undefined;
    const message = redactor(url.user, [secret])(messageOf(error));
    throw error instanceof LoginRefused ? new LoginRefused(message) : new KeyprobeError(message);
  }
}

function openFirstSession(endpoint: Endpoint, signal?: AbortSignal): Promise<[SessionSetup, Session]> {
  return withRetries(
    async () => {
      const session = new Session(endpoint);
      try {
        await session.open(requestedConfiguration(endpoint.url), signal);
        const setup = await setUp(session, endpoint.url, signal);
        signal?.throwIfAborted();
        return [setup, session];
      } catch (error) {
        await session.close();
        if (!(error instanceof PassingFault)) throw error;
        // A server that expects another transport or login just hangs up, or says nothing.
        const message = `${error.message} Check that the server runs, and the URL's port, transportMode, ssl and auth.`;
        throw new PassingFault(message, error.retryAfterMs);
      }
    },
    signal,
    briefBackoff,
  );
}

async function connectTo(endpoint: Endpoint, options: ConnectOptions): Promise<Connection> {
  const [setup, first] = await discreetly(endpoint, openFirstSession(endpoint, options.signal), options.signal);
  const pool = new SessionPool(endpoint, setup, first, options.timeoutSeconds);
  const declaredKeys = new DeclaredKeys();
  async function run(method: 'query' | 'execute', sql: string, signal?: AbortSignal): Promise<QueryResult> {
    const running = declaredKeys.distrust(sql, (overlay) => pool[method](sql, signal, overlay));
    return { rows: await discreetly(endpoint, running, signal) };
  }
  return {
    dialect: dialects[setup.engine],
    label: endpoint.url.label,
    defaultConcurrency: 4,
    query: (sql, signal) => run('query', sql, signal),
    execute: (sql, signal) => run('execute', sql, signal),
    ...hiveCatalog(setup.engine, endpoint.url.database, declaredKeys),
    close: () => pool.close(),
  };
}

/** Connects to HiveServer2 or Spark Thrift Server. The server says which it is. */
export async function connectHive(text: string, options: ConnectOptions): Promise<Connection> {
  const url = parseHiveUrl(text);
  const login = chooseLogin(url, options);
  if (login.kind !== 'plain' || login.password) return connectTo({ url, login }, options);
  try {
    if (url.auth !== 'password') return await connectTo({ url, login }, options);
  } catch (error) {
    if (!(error instanceof LoginRefused && options.askPassword) || /Unsupported mechanism/.test(error.message))
      throw error;
  }
  const password = await askForPassword(url.user, url.label, options);
  return connectTo({ url, login: { kind: 'plain', password } }, options);
}
