import pLimit, { type LimitFunction } from 'p-limit';
import type { Connection, Row } from '../connectors/connection.js';
import { RunStopped } from '../errors.js';
import type { Cost } from '../result/report.js';
import { counted } from '../wording.js';

/** What some queries have cost, from the first one's start to the last one's end. */
export class Meter {
  private queries = 0;
  private bytesRead: number | undefined;
  private rowsRead: number | undefined;
  private firstStart: number | undefined;
  private lastEnd = 0;

  start(): void {
    this.queries++;
    this.firstStart ??= performance.now();
  }

  end(read: { bytesRead?: number; rowsRead?: number } = {}): void {
    this.lastEnd = performance.now();
    if (read.bytesRead !== undefined) this.bytesRead = (this.bytesRead ?? 0) + read.bytesRead;
    if (read.rowsRead !== undefined) this.rowsRead = (this.rowsRead ?? 0) + read.rowsRead;
  }

  get cost(): Cost {
    const { queries, bytesRead, rowsRead } = this;
    const seconds = Math.max(0, Math.round(this.lastEnd - (this.firstStart ?? this.lastEnd))) / 1000;
    return {
      queries,
      seconds,
      ...(bytesRead !== undefined && { bytesRead }),
      ...(rowsRead !== undefined && { rowsRead }),
    };
  }
}

export interface Query {
  readonly connection: Connection;
  readonly sql: string;
  readonly activity: string;
  /** The meter of the table that it is for. */
  readonly meter?: Meter;
}

export interface QueueOptions {
  readonly concurrency: number;
  readonly maxQueries?: number;
  readonly signal: AbortSignal;
  readonly onStart?: (query: Query) => void;
}

/** The one way to an engine: it bounds how many queries run at once, and how many run at all. */
export class QueryQueue {
  readonly meter: Meter = new Meter();
  private readonly limit: LimitFunction;
  private readonly running = new Set<Promise<unknown>>();
  /** Set once a limit or an interrupt has cost the run a query. */
  stopped: RunStopped | undefined;

  constructor(private readonly options: QueueOptions) {
    this.limit = pLimit(options.concurrency);
  }

  run(query: Query): Promise<readonly Row[]> {
    const result = this.limit(() => this.send(query));
    const settled: Promise<unknown> = result.then(
      () => this.running.delete(settled),
      (error: unknown) => {
        if (error instanceof RunStopped) this.stopped ??= error;
        this.running.delete(settled);
      },
    );
    this.running.add(settled);
    return result;
  }

  /** Resolves once every query has ended or been cancelled, so that connections may close. */
  async idle(): Promise<void> {
    while (this.running.size > 0) await Promise.all(this.running);
  }

  private async send(query: Query): Promise<readonly Row[]> {
    const { maxQueries, signal, onStart } = this.options;
    signal.throwIfAborted();
    if (maxQueries !== undefined && this.meter.cost.queries >= maxQueries) {
      throw new RunStopped(
        'max-queries',
        `The limit of ${counted(maxQueries, 'query', 'queries')} was reached. Raise --max-queries.`,
      );
    }
    const meters = query.meter ? [this.meter, query.meter] : [this.meter];
    for (const meter of meters) meter.start();
    onStart?.(query);
    let result: Awaited<ReturnType<Connection['query']>> | undefined;
    try {
      result = await query.connection.query(query.sql, signal);
      return result.rows;
    } finally {
      for (const meter of meters) meter.end(result);
    }
  }
}
