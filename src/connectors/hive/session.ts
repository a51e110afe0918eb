import { setTimeout as sleep } from 'node:timers/promises';
import { type HiveDriver, thrift } from 'hive-driver';
import type { OperationHandle, SessionHandle, Status } from 'hive-driver/dist/hive/Types/index.js';
import { KeyprobeError } from '../../errors.js';
import type { Row } from '../connection.js';
import { type Backoff, defaultBackoff, PassingFault, withRetries } from '../remote/retry.js';
import { Channel } from './channel.js';
import type { Overlay } from './declared-keys.js';
import type { Endpoint } from './login.js';
import { readRows } from './rows.js';
import { NeverStarted, ServerError, serverError, succeeded } from './server-error.js';

const { TFetchOrientation, TGetInfoType, TOperationState, TProtocolVersion } = thrift.TCLIService_types;

const answerMs = 30_000;
const farewellMs = 2_000;
const pageRows = 10_000;
const longestPollPauseMs = 500;

/** For calls that are quick unless the server is silent, which is waited out twice at most. */
export const briefBackoff: Backoff = { ...defaultBackoff, giveUpAfterMs: answerMs * 1.5 };

export interface StatementOptions {
  readonly signal?: AbortSignal;
  /** How long the server may take to accept the statement. */
  readonly acceptMs?: number;
  readonly timeoutSeconds?: number;
  readonly overlay?: Overlay;
}

/** A session on the server and the connection that carries it. It runs one statement at a time. */
export class Session {
  private readonly cookies = new Map<string, string>();
  private channel: Channel;
  private handle?: SessionHandle;
  private running?: OperationHandle;
  private closing?: Promise<void>;

  constructor(private readonly endpoint: Endpoint) {
    this.channel = new Channel(endpoint, this.cookies);
  }

  get isOpen(): boolean {
    return this.channel.isOpen && !this.closing;
  }

  async open(configuration: Readonly<Record<string, string>>, signal?: AbortSignal): Promise<void> {
    const { url, login } = this.endpoint;
    const request = {
      client_protocol: TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V10,
      configuration,
      ...(login.kind === 'nosasl' && { username: url.user, password: login.password }),
    };
    this.handle = (await this.call((driver) => driver.openSession(request), signal)).sessionHandle;
  }

  /** `Apache Hive` or `Spark SQL`. */
  async productName(signal?: AbortSignal): Promise<string> {
    const request = { sessionHandle: this.handle as SessionHandle, infoType: TGetInfoType.CLI_DBMS_NAME };
    return (await this.call((driver) => driver.getInfo(request), signal)).infoValue.stringValue;
  }

  async run(statement: string, { signal, acceptMs, timeoutSeconds, overlay }: StatementOptions): Promise<Row[]> {
    const request = {
      sessionHandle: this.handle as SessionHandle,
      statement,
      runAsync: true,
      // hive-driver's types say Map and Buffer, but Thrift writes an object and a number.
      confOverlay: overlay as Map<string, string> | undefined,
      queryTimeout: Math.ceil(timeoutSeconds ?? 0) as unknown as Buffer,
    };
    const { operationHandle } = await this.call((driver) => driver.executeStatement(request), signal, acceptMs);
    this.running = operationHandle;
    try {
      const hasResultSet = await this.waitFor(operationHandle, signal);
      const rows = hasResultSet ? await this.fetchAll(operationHandle, signal) : [];
      await this.release(operationHandle);
      return rows;
    } catch (error) {
      if (error instanceof ServerError) await this.release(operationHandle);
      // It is the later call that was turned away: the statement itself has started.
      throw error instanceof NeverStarted ? new PassingFault(error.message, error.retryAfterMs) : error;
    }
  }

  /** Cancels what still runs, and frees the session. It never fails, and soon gives up on a server that is silent. */
  close(): Promise<void> {
    this.closing ??= this.sayFarewell();
    return this.closing;
  }

  private async sayFarewell(): Promise<void> {
    const { handle: sessionHandle, running: operationHandle } = this;
    // On a busy connection, a cancel would wait behind the server's long poll.
    if (!this.channel.isIdle) this.reconnect();
    const patience = { ms: farewellMs, signal: AbortSignal.timeout(farewellMs) };
    try {
      if (operationHandle) await this.channel.call((driver) => driver.cancelOperation({ operationHandle }), patience);
      if (sessionHandle) await this.channel.call((driver) => driver.closeSession({ sessionHandle }), patience);
    } catch {
      // The server ends a session by itself when its socket closes or, over HTTP, when it has been idle.
    }
    this.channel.end();
  }

  private reconnect(): void {
    this.channel.end();
    this.channel = new Channel(this.endpoint, this.cookies);
  }

  private async call<T extends { status: Status }>(
    send: (driver: HiveDriver) => Promise<T>,
    signal?: AbortSignal,
    ms: number = answerMs,
  ): Promise<T> {
    if (this.closing) throw new KeyprobeError(`The connection to ${this.endpoint.url.label} is closed.`);
    return succeeded(await this.channel.call(send, { ms, signal }));
  }

  /** Over HTTP a session outlives its connections, so a lost poll need not cost the statement. */
  private async poll(
    operationHandle: OperationHandle,
    signal?: AbortSignal,
  ): ReturnType<HiveDriver['getOperationStatus']> {
    const ask = (driver: HiveDriver): ReturnType<HiveDriver['getOperationStatus']> =>
      driver.getOperationStatus({ operationHandle });
    if (!this.endpoint.url.http) return this.call(ask, signal);
    const response = await withRetries(
      () => {
        if (!this.channel.isOpen && !this.closing) this.reconnect();
        return this.channel.call(ask, { ms: answerMs, signal });
      },
      signal,
      briefBackoff,
    );
    return succeeded(response);
  }

  /** Tells whether there are rows to fetch, which a handle that was given out before compiling cannot know. */
  private async waitFor(operationHandle: OperationHandle, signal?: AbortSignal): Promise<boolean> {
    for (let pauseMs = 5; ; pauseMs = Math.min(pauseMs * 2, longestPollPauseMs)) {
      const askedAt = performance.now();
      const { operationState, errorMessage, hasResultSet } = await this.poll(operationHandle, signal);
      switch (operationState) {
        case TOperationState.FINISHED_STATE:
          return hasResultSet || operationHandle.hasResultSet;
        case TOperationState.ERROR_STATE:
          throw serverError(errorMessage);
        case TOperationState.CANCELED_STATE:
          throw new ServerError('The statement was cancelled on the server. Ask its administrator why.');
        case TOperationState.TIMEDOUT_STATE:
          throw new ServerError('The statement ran past its time limit on the server. Narrow it, or raise the limit.');
        case TOperationState.CLOSED_STATE:
        case TOperationState.UKNOWN_STATE:
          throw new PassingFault('The server dropped the statement.');
      }
      // Most servers hold a poll until the statement ends, and then no pause is due.
      await sleep(Math.max(0, askedAt + pauseMs - performance.now()));
    }
  }

  private async fetchAll(operationHandle: OperationHandle, signal?: AbortSignal): Promise<Row[]> {
    const request = { operationHandle, orientation: TFetchOrientation.FETCH_NEXT, maxRows: pageRows };
    const pages: Row[][] = [];
    // Only an empty page marks the end: hasMoreRows is always false, and a server may cap a page's size.
    do pages.push(readRows((await this.call((driver) => driver.fetchResults(request), signal)).results));
    while (pages.at(-1)?.length);
    return pages.flat();
  }

  /** The outcome is known by now, so a fault here costs only the connection. */
  private async release(operationHandle: OperationHandle): Promise<void> {
    this.running = undefined;
    await this.call((driver) => driver.closeOperation({ operationHandle }), undefined, farewellMs).catch(() => {});
  }
}
