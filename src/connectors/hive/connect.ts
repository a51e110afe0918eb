import { dialects } from '../../dialects/index.js';
import { KeyprobeError, messageOf } from '../../errors.js';
import type { Connection, ConnectOptions } from '../connection.js';
import { PassingFault, withRetries } from '../remote/retry.js';
import { askForPassword, redactor } from '../remote/secrets.js';
import { hiveCatalog } from './catalog.js';
import { chooseLogin, type Endpoint, LoginRefused } from './login.js';
import { Session } from './session.js';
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

async function openFirstSession(endpoint: Endpoint, signal?: AbortSignal): Promise<[SessionSetup, Session]> {
  const session = new Session(endpoint);
  try {
    await session.open(requestedConfiguration(endpoint.url), signal);
    return [await setUp(session, endpoint.url, signal), session];
  } catch (error) {
    await session.close();
    if (!(error instanceof PassingFault)) throw error;
    // A server that expects another transport or login just hangs up, or says nothing.
    const advice = "Check that the server runs, and the URL's port, transportMode, ssl and auth.";
    throw new PassingFault(`${error.message} ${advice}`, error.retryAfterMs);
  }
}

async function connectTo(endpoint: Endpoint, { signal, timeoutSeconds }: ConnectOptions): Promise<Connection> {
  const opening = withRetries(() => openFirstSession(endpoint, signal), signal);
  const [setup, first] = await discreetly(endpoint, opening, signal);
  const pool = new SessionPool(endpoint, setup, first, timeoutSeconds);
  return {
    dialect: dialects[setup.engine],
    label: endpoint.url.label,
    defaultConcurrency: 4,
    query: async (sql, signal) => ({ rows: await discreetly(endpoint, pool.query(sql, signal), signal) }),
    execute: async (sql, signal) => ({ rows: await discreetly(endpoint, pool.execute(sql, signal), signal) }),
    ...hiveCatalog(setup.engine, endpoint.url.database),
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
