import { HiveClient, HiveDriver, thrift } from 'hive-driver';
import { KeyprobeError, messageOf } from '../../errors.js';
import { PassingFault } from '../remote/retry.js';
import type { Endpoint } from './login.js';
import { binaryTransport, httpTransport, type Transport } from './transports.js';
import type { HiveUrl } from './url.js';

export interface Patience {
  readonly ms: number;
  readonly signal?: AbortSignal;
}

function networkFault({ label, tls }: HiveUrl, error: unknown): KeyprobeError {
  if (error instanceof KeyprobeError) return error;
  const code = String((error as NodeJS.ErrnoException).code ?? '');
  const cause = messageOf(error).trim() || code;
  if (/CERT|SIGNATURE|ISSUER/.test(code)) {
    return new KeyprobeError(
      `The certificate of ${label} is not trusted (${cause}). Use the host name that it was issued for, and name its CA with ;sslTrustStore=ca.pem.`,
    );
  }
  if (tls && /^(ERR_SSL|EPROTO)/.test(code)) {
    return new KeyprobeError(`${label} does not speak TLS (${code}). Check the port, or leave out ssl=true.`);
  }
  if (code === 'ENOTFOUND')
    return new KeyprobeError(`The host of ${label} is unknown. Check its name and your network.`);
  return new PassingFault(`The connection to ${label} failed (${cause}).`);
}

/**
 * One connection, for one call at a time. hive-driver leaves a call pending when its connection is lost, so here each
 * races the connection's end, a deadline and a signal. Any of them ends the channel for good.
 */
export class Channel {
  private readonly client = new HiveClient(thrift.TCLIService, thrift.TCLIService_types);
  private readonly transport: Transport;
  private driver?: HiveDriver;
  private failure?: unknown;
  private rejectPending?: (failure: unknown) => void;

  constructor(
    private readonly endpoint: Endpoint,
    cookies: Map<string, string>,
  ) {
    const fail = (error: unknown): void => this.end(networkFault(endpoint.url, error));
    this.client.on('error', fail).on('close', () => fail('it closed the connection'));
    this.transport = endpoint.url.http ? httpTransport(endpoint, cookies, fail) : binaryTransport(endpoint, fail);
  }

  get isOpen(): boolean {
    return this.failure === undefined;
  }

  get isIdle(): boolean {
    return this.isOpen && !this.rejectPending;
  }

  /** The first call connects and logs in. */
  async call<T>(send: (driver: HiveDriver) => Promise<T>, { ms, signal }: Patience): Promise<T> {
    signal?.throwIfAborted();
    if (!this.isOpen) throw this.failure;
    const { url } = this.endpoint;
    const limit = url.socketTimeoutMs ?? ms;
    const timer = setTimeout(() => this.end(networkFault(url, `no answer in ${limit / 1000} s`)), limit);
    const abort = (): void => this.end(signal?.reason);
    signal?.addEventListener('abort', abort);
    try {
      return await new Promise<T>((resolve, reject) => {
        this.rejectPending = reject;
        this.send(send).then(resolve, (error) => this.end(networkFault(url, error)));
      });
    } finally {
      this.rejectPending = undefined;
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
  }

  end(failure: unknown = new KeyprobeError(`The connection to ${this.endpoint.url.label} is closed.`)): void {
    this.failure ??= failure;
    this.rejectPending?.(this.failure);
    this.transport.destroy();
  }

  private async send<T>(send: (driver: HiveDriver) => Promise<T>): Promise<T> {
    if (!this.driver) {
      await this.transport.connect(this.client);
      this.driver = new HiveDriver(thrift.TCLIService_types, this.client.getClient());
    }
    await this.transport.beforeCall?.();
    if (!this.isOpen) throw this.failure;
    return send(this.driver);
  }
}
