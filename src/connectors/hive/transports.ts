import { once } from 'node:events';
import { Agent as HttpAgent, type IncomingMessage } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { isIP, type Socket } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import { connections, type HiveClient } from 'hive-driver';
import { KeyprobeError } from '../../errors.js';
import { isPassingStatus, PassingFault, readRetryAfter } from '../remote/retry.js';
import { gssapiMechanism, negotiateHeader } from './kerberos.js';
import { type Endpoint, loginRefused, placeholderPassword } from './login.js';
import { negotiateSasl, plainMechanism } from './sasl.js';
import { NeverStarted } from './server-error.js';
import type { HiveUrl } from './url.js';

/** How a client's calls reach the server. */
export interface Transport {
  connect(client: HiveClient): Promise<unknown>;
  beforeCall?(): Promise<void>;
  destroy(): void;
}

function tlsOptions({ host, tls }: HiveUrl): ConnectionOptions {
  // hive-driver accepts any certificate unless told otherwise.
  return { rejectUnauthorized: true, ca: tls?.ca, servername: isIP(host) ? undefined : host };
}

export function binaryTransport(endpoint: Endpoint, fail: (error: unknown) => void): Transport {
  const { url, login } = endpoint;
  let socket: Socket | undefined;
  let destroyed = false;
  return {
    async connect(client) {
      const password = ('password' in login && login.password) || placeholderPassword;
      const mechanism = login.kind === 'kerberos' ? await gssapiMechanism(url) : plainMechanism(url.user, password);
      if (destroyed) return;
      const options = url.tls && { ssl: true, ...tlsOptions(url) };
      await client.connect(
        { host: url.host, port: url.port, options: options as object },
        new connections.TcpConnection(),
        {
          async authenticate(transport) {
            transport.connect();
            socket = transport.getTransport() as Socket;
            socket.on('error', fail).setNoDelay().setKeepAlive(true, 30_000);
            await once(socket, url.tls ? 'secureConnect' : 'connect');
            // Without SASL, messages have no frames, which is Thrift's default.
            if (login.kind === 'nosasl') transport.setOptions('transport', undefined);
            const refusal = login.kind === 'nosasl' ? undefined : await negotiateSasl(socket, mechanism);
            if (refusal !== undefined) throw loginRefused(endpoint, refusal);
            return transport;
          },
        },
      );
    },
    destroy() {
      destroyed = true;
      socket?.destroy();
    },
  };
}

function statusFault(endpoint: Endpoint, { statusCode = 0, statusMessage, headers }: IncomingMessage): KeyprobeError {
  const status = `HTTP ${statusCode} ${statusMessage}`.trim();
  if (statusCode === 401 || statusCode === 403) return loginRefused(endpoint, status);
  const message = `${endpoint.url.label} answered ${status}.`;
  if (!isPassingStatus(statusCode)) return new KeyprobeError(`${message} Check the URL's port and httpPath.`);
  // A gateway also says 502, 503 or 504 after it has passed a request on.
  return new (statusCode === 429 ? NeverStarted : PassingFault)(message, readRetryAfter(headers['retry-after']));
}

async function authorization({ url, login }: Endpoint): Promise<string> {
  if (login.kind === 'kerberos') return negotiateHeader(url);
  if (login.kind === 'token') return `Bearer ${login.token}`;
  return `Basic ${Buffer.from(`${url.user}:${login.password ?? placeholderPassword}`).toString('base64')}`;
}

/** `cookies` outlives the transport, since a load balancer finds a session's server by them. */
export function httpTransport(
  endpoint: Endpoint,
  cookies: Map<string, string>,
  fail: (error: unknown) => void,
): Transport {
  const { url } = endpoint;
  const agent = url.tls ? new HttpsAgent({ keepAlive: true, ...tlsOptions(url) }) : new HttpAgent({ keepAlive: true });
  const ended = new AbortController();
  const headers: Record<string, string> = { 'User-Agent': 'keyprobe', 'X-XSRF-HEADER': 'true', ...url.http?.headers };

  function inspect(response: IncomingMessage, decode: (response: IncomingMessage) => void, client: HiveClient): void {
    response.on('error', fail);
    if (response.statusCode !== 200) {
      fail(statusFault(endpoint, response));
      return;
    }
    for (const [cookie = ''] of response.headers['set-cookie']?.map((line) => line.split(';')) ?? []) {
      cookies.set(cookie.replace(/=.*/, ''), cookie);
    }
    decode(response);
    // Thrift waits for ever for the rest of a body that is no whole message, such as a gateway's login page.
    response.on('end', () => {
      const unanswered = Object.keys((client.getClient() as unknown as { _reqs: object })._reqs);
      if (unanswered.length > 0) fail(new Error('its answer is not a whole Thrift message'));
    });
  }

  return {
    async connect(client) {
      const provider = new connections.HttpConnection();
      const options = {
        https: Boolean(url.tls),
        path: url.http?.path,
        headers,
        nodeOptions: { agent, signal: ended.signal },
      };
      await client.connect({ host: url.host, port: url.port, options }, provider, { authenticate: async (t) => t });
      const connection = provider.getConnection();
      const decode = connection.responseCallback;
      connection.responseCallback = (response: IncomingMessage): void => inspect(response, decode, client);
    },
    async beforeCall() {
      headers.Authorization = await authorization(endpoint);
      if (cookies.size > 0) headers.cookie = [...cookies.values()].join('; ');
    },
    destroy() {
      ended.abort();
      agent.destroy();
    },
  };
}
