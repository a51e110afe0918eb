import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { Trino } from 'trino-client';
import { KeyprobeError, messageOf } from '../../errors.js';
import { PassingFault } from '../remote/retry.js';
import { redactor } from '../remote/secrets.js';
import { isLoopback } from '../remote/server-url.js';
import { type Answer, answerFault, networkFault } from './faults.js';
import { connectionHeaders, credential, encodePairs } from './headers.js';
import { type Page, parsePage } from './page.js';
import type { TrinoSettings } from './settings.js';

/**
 * The private client within trino-client, whose version is pinned for it. The public iterator drops the first page,
 * hides the address that cancels a query, rounds numbers and takes no deadline.
 */
interface InnerClient {
  request(config: Record<string, unknown>): Promise<Answer>;
}

/** Single requests to one Trino. None is retried here, and no error that leaves holds a secret. */
export class Transport {
  /** The session's properties. trino-client would drop them all at the first SET SESSION. */
  readonly session: Map<string, string>;
  readonly redact: (text: string) => string;
  readonly #client: InnerClient;
  readonly #agents: { readonly httpAgent: HttpAgent; readonly httpsAgent: HttpsAgent };
  #reached = false;

  constructor(readonly settings: TrinoSettings) {
    const { origin, user = '', password, ca, verification, extraCredentials } = settings;
    this.session = new Map(settings.sessionProperties);
    this.redact = redactor(user, [password, credential(settings), ...extraCredentials.map(([, value]) => value)]);
    const trino = Trino.create({ server: origin, extraHeaders: connectionHeaders(settings) });
    this.#client = (trino as unknown as { client: InnerClient }).client;
    // An idle socket is closed before a gateway would close it under a write, which cannot be sent again.
    const reuse = { keepAlive: true, timeout: 4000 };
    this.#agents = {
      httpAgent: new HttpAgent(reuse),
      httpsAgent: new HttpsAgent({
        ...reuse,
        ca,
        rejectUnauthorized: verification !== 'none',
        ...(verification === 'ca' && { checkServerIdentity: () => undefined }),
      }),
    };
  }

  async submit(sql: string, signal: AbortSignal, silenceMs?: number): Promise<Page> {
    const headers = { 'X-Trino-Session': encodePairs([...this.session]) || false };
    const url = `${this.settings.origin}/v1/statement`;
    return this.#read(await this.#send(url, { method: 'POST', data: Buffer.from(sql), headers }, signal, silenceMs));
  }

  /** The same address gives the same page again, so a poll may be repeated. */
  async poll(uri: string, signal: AbortSignal): Promise<Page> {
    return this.#read(await this.#send(uri, { method: 'GET' }, signal));
  }

  async cancel(uri: string, signal: AbortSignal): Promise<void> {
    const answer = await this.#send(uri, { method: 'DELETE' }, signal);
    if (answer.status !== 204) throw this.#faultOf(answer);
  }

  close(): void {
    for (const agent of Object.values(this.#agents)) agent.destroy();
  }

  async #send(
    url: string,
    request: Record<string, unknown>,
    signal: AbortSignal,
    silenceMs: number = this.settings.silenceMs,
  ): Promise<Answer> {
    const { origin, label } = this.settings;
    const { protocol, hostname } = new URL(url);
    if (origin.startsWith('https:') && protocol !== 'https:') {
      throw new KeyprobeError(
        `${label} asks to go on over plain HTTP, which would expose the login. ` +
          'Behind a gateway, Trino needs http-server.process-forwarded=true.',
      );
    }
    const silence = new AbortController();
    const timer = setTimeout(() => silence.abort(), silenceMs);
    try {
      const answer = await this.#client.request({
        ...request,
        ...this.#agents,
        ...(isLoopback(hostname) && { proxy: false }),
        url,
        signal: AbortSignal.any([signal, silence.signal]),
        onDownloadProgress: () => timer.refresh(),
        maxRedirects: 0,
        validateStatus: null,
        responseType: 'text',
        transformResponse: (body: string, headers: Answer['headers'], status: number) => ({ status, headers, body }),
      });
      this.#reached = true;
      return answer;
    } catch (error) {
      signal.throwIfAborted();
      if (silence.signal.aborted) throw new PassingFault(`${label} sent nothing for ${silenceMs / 1000} s.`);
      // The error itself holds the request's headers, so only its words are kept.
      const { code = '' } = error as NodeJS.ErrnoException;
      throw networkFault(code, this.redact(messageOf(error)), this.settings, this.#reached);
    } finally {
      clearTimeout(timer);
    }
  }

  #read(answer: Answer): Page {
    const page = answer.status === 200 ? parsePage(answer.body) : undefined;
    if (!page) throw this.#faultOf(answer);
    const { 'x-trino-set-session': set, 'x-trino-clear-session': cleared } = answer.headers;
    if (typeof set === 'string') for (const [name, value] of new URLSearchParams(set)) this.session.set(name, value);
    if (typeof cleared === 'string') this.session.delete(cleared);
    return page;
  }

  #faultOf(answer: Answer): KeyprobeError {
    return answerFault({ ...answer, body: this.redact(answer.body) }, this.settings);
  }
}
