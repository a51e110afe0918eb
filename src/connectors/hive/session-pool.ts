import pLimit from 'p-limit';
import { KeyprobeError } from '../../errors.js';
import type { Row } from '../connection.js';
import { PassingFault, withRetries } from '../remote/retry.js';
import type { Overlay } from './declared-keys.js';
import type { Endpoint } from './login.js';
import { NeverStarted, ServerError } from './server-error.js';
import { briefBackoff, Session, type StatementOptions } from './session.js';
import type { SessionSetup } from './settings.js';

/** Compiling can take minutes on a table with very many partitions. */
const hiveCompileMs = 300_000;

const isSetting = (sql: string): boolean => /^\s*(set|reset|use)\s/i.test(sql);

/** Gives each running query a session of its own, and all writes one session between them. */
export class SessionPool {
  private readonly sessions = new Set<Session>();
  private readonly idle: Session[];
  private writer?: Session;
  private readonly inTurn = pLimit(1);
  /** What the writer was told to set, for the one that replaces it. */
  private readonly writerSettings: string[] = [];
  private writes = 0;
  private closed = false;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly setup: SessionSetup,
    first: Session,
    private readonly timeoutSeconds?: number,
  ) {
    this.sessions.add(first);
    this.idle = [first];
  }

  query(sql: string, signal?: AbortSignal, overlay?: Overlay): Promise<Row[]> {
    return withRetries(async () => {
      const writesBefore = this.writes;
      const session = await this.take(signal);
      try {
        return await this.runOn(session, sql, { signal, overlay });
      } finally {
        if (session.isOpen && !this.isStale(writesBefore)) this.idle.push(session);
        else await this.discard(session);
      }
    }, signal);
  }

  execute(sql: string, signal?: AbortSignal, overlay?: Overlay): Promise<Row[]> {
    if (this.setup.whyNotWritable) return Promise.reject(this.setup.whyNotWritable);
    return this.inTurn(() => withRetries(() => this.write(sql, signal, overlay), signal));
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.sessions].map((session) => this.discard(session)));
  }

  private async write(sql: string, signal?: AbortSignal, overlay?: Overlay): Promise<Row[]> {
    const session = await this.takeWriter(signal);
    const run = (): Promise<Row[]> => this.runOn(session, sql, { signal, overlay });
    if (isSetting(sql)) {
      const rows = await run();
      this.writerSettings.push(sql);
      return rows;
    }
    try {
      return await run();
    } catch (error) {
      if (!(error instanceof PassingFault) || error instanceof NeverStarted) throw error;
      throw new KeyprobeError(
        `${error.message} The statement may or may not have taken effect, so it was not sent again. Check the table, then run again.`,
      );
    } finally {
      const writesBefore = this.writes++;
      if (this.isStale(writesBefore)) for (const reader of this.idle.splice(0)) void this.discard(reader);
    }
  }

  /** A Spark session remembers each table's files, and misses what another session has written since. */
  private isStale(writesBefore: number): boolean {
    return this.setup.engine === 'spark' && this.writes > writesBefore;
  }

  private async takeWriter(signal?: AbortSignal): Promise<Session> {
    if (this.writer?.isOpen) return this.writer;
    if (this.writer) await this.discard(this.writer);
    const session = await this.take(signal);
    try {
      for (const sql of this.writerSettings) await session.run(sql, { signal });
    } catch (error) {
      await this.discard(session);
      throw error;
    }
    this.writer = session;
    return session;
  }

  private async take(signal?: AbortSignal): Promise<Session> {
    for (let session = this.idle.pop(); session; session = this.idle.pop()) {
      if (session.isOpen) return session;
      void this.discard(session);
    }
    return withRetries(() => this.open(signal), signal, briefBackoff);
  }

  private async open(signal?: AbortSignal): Promise<Session> {
    if (this.closed) throw new KeyprobeError(`The connection to ${this.endpoint.url.label} is closed.`);
    const session = new Session(this.endpoint);
    this.sessions.add(session);
    try {
      await session.open(this.setup.configuration, signal);
      return session;
    } catch (error) {
      await this.discard(session);
      throw error;
    }
  }

  /** After anything but the server's own refusal the statement may still run, and closing the session cancels it. */
  private async runOn(session: Session, sql: string, options: StatementOptions): Promise<Row[]> {
    const acceptMs = this.setup.compilesBeforeAnswering ? hiveCompileMs : undefined;
    // A little later than the run's own limit, so that it acts only where keyprobe can no longer cancel.
    const timeoutSeconds = this.timeoutSeconds && this.timeoutSeconds + 5;
    try {
      return await session.run(tagged(sql), { ...options, acceptMs, timeoutSeconds });
    } catch (error) {
      if (!(error instanceof ServerError)) await this.discard(session);
      throw error;
    }
  }

  private async discard(session: Session): Promise<void> {
    await session.close();
    this.sessions.delete(session);
  }
}

/** The comment shows in the server's list of queries. Hive takes no closing semicolon. */
function tagged(sql: string): string {
  const statement = sql.trim().replace(/;$/, '');
  return isSetting(statement) ? statement : `-- keyprobe\n${statement}`;
}
