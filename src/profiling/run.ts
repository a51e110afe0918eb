import pLimit from 'p-limit';
import { connect } from '../connectors/connect.js';
import type { Connection, RunSql, TableRef } from '../connectors/connection.js';
import { KeyprobeError, messageOf, RunStopped } from '../errors.js';
import { Meter, QueryQueue } from '../probes/query-queue.js';
import { resolveScope, type ScopeOptions } from '../probes/scope.js';
import type { Subject } from '../probes/subject.js';
import type { Engine, Report, TableReport } from '../result/report.js';
import { withoutValues } from '../result/without-values.js';
import { stopSignal } from '../stop-signal.js';
import type { RunOptions } from './options.js';

/** One table of a run. Its report starts out undecided, and is filled in as findings come. */
export interface Job {
  readonly report: TableReport;
  readonly meter: Meter;
}

/** A connection, the queue in front of it, and the tables' reports so far. */
export class Run {
  private readonly queue: QueryQueue;
  private readonly concurrency: number;
  private readonly jobs: Job[] = [];
  private readonly errors: string[] = [];
  private readonly startedAt = new Date();
  private tablesDone = 0;

  constructor(
    private readonly connection: Connection,
    private readonly options: RunOptions,
    signal: AbortSignal,
  ) {
    this.concurrency = options.concurrency ?? connection.defaultConcurrency;
    this.queue = new QueryQueue({
      concurrency: this.concurrency,
      maxQueries: options.maxQueries,
      signal,
      onStart: ({ sql, activity }) => {
        options.onSql?.(sql);
        options.onProgress?.({
          tablesDone: this.tablesDone,
          tables: this.jobs.length,
          queries: this.queue.meter.cost.queries,
          activity,
        });
      },
    });
  }

  get engine(): Engine {
    return this.connection.dialect.engine;
  }

  locate(patterns: readonly string[], job?: Job): Promise<TableRef[]> {
    return this.connection.locate(patterns, this.runner('finding tables', job?.meter));
  }

  addJob({ name, source }: TableRef): Job {
    const meter = new Meter();
    const report: TableReport = {
      name,
      source,
      rows: null,
      verdict: 'undecided',
      scope: { wholeTable: false },
      key: null,
      history: null,
      alternatives: [],
      columns: [],
      foreignKeys: [],
      notes: [],
      cost: meter.cost,
    };
    this.jobs.push({ report, meter });
    return { report, meter };
  }

  /** Reads a table's columns and fixes its scope. */
  async open(ref: TableRef, { report, meter }: Job, scopeOptions: ScopeOptions): Promise<Subject> {
    const run = this.runner(`${report.name}: opening`, meter);
    const table = await this.connection.describe(ref, run);
    if (table.files) await this.options.onFiles?.(table.files);
    report.sourceKind = table.files ? 'file' : 'table';
    report.comment = table.comment;
    report.columns = table.columns.map(({ name, type, comment }) => ({ name, type: type.sql, comment }));
    report.partitionColumns = table.partitionColumns.map(({ name }) => name);
    report.notes?.push(...(table.notes ?? []));
    const { scope, filter } = await resolveScope(this.connection, table, scopeOptions, run);
    report.scope = scope;
    return {
      table,
      dialect: this.connection.dialect,
      filter,
      narrowed: !scope.wholeTable,
      ask: (activity, sql) => this.runner(`${report.name}: ${activity}`, meter)(sql),
    };
  }

  /**
   * Works on a few tables at a time, so that a stopped run has whole answers for some and not beginnings for all.
   * A fault stays with its table.
   */
  async forEach<T extends { readonly job: Job }, R>(
    items: readonly T[],
    work: (item: T) => Promise<R>,
  ): Promise<(R | undefined)[]> {
    this.tablesDone = 0;
    return pLimit(2 * this.concurrency).map(items, async (item) => {
      try {
        return await work(item);
      } catch (error) {
        this.recordFault(item.job.report, error);
        return undefined;
      } finally {
        this.tablesDone++;
      }
    });
  }

  idle(): Promise<void> {
    return this.queue.idle();
  }

  report(command: 'profile' | 'check'): Report {
    const report: Report = {
      version: 1,
      command,
      engine: this.engine,
      connection: this.connection.label,
      startedAt: this.startedAt.toISOString(),
      tables: this.jobs.map(({ report, meter }) => ({ ...report, cost: meter.cost })),
      stoppedBy: this.queue.stopped?.by,
      errors: this.errors.length > 0 ? this.errors : undefined,
      cost: this.queue.meter.cost,
    };
    // The round trip drops absent fields, so the library's result equals the saved one.
    return JSON.parse(JSON.stringify(report));
  }

  private runner(activity: string, meter?: Meter): RunSql {
    return (sql) => this.queue.run({ connection: this.connection, sql, activity, meter });
  }

  private recordFault(report: TableReport, error: unknown): void {
    const isOpen = report.verdict === 'undecided' && report.reason === undefined;
    if (error instanceof RunStopped) this.queue.stopped ??= error;
    if (isOpen) {
      report.verdict = error instanceof RunStopped ? 'undecided' : 'error';
      report.reason = messageOf(error);
    } else if (error instanceof RunStopped) {
      const note = `Findings beyond the verdict may be missing. ${error.message}`;
      if (!report.notes?.includes(note)) report.notes?.push(note);
    } else {
      this.errors.push(`${report.name}: ${messageOf(error)}`);
    }
  }
}

function requireCounts({ concurrency, maxQueries, last }: RunOptions): void {
  for (const [name, value] of Object.entries({ concurrency, maxQueries, last: last === 'all' ? undefined : last })) {
    if (value !== undefined && !(Number.isInteger(value) && value > 0)) {
      throw new KeyprobeError(`${name} is ${value}. Give a whole number of 1 or more.`);
    }
  }
}

/** Connects, does the work, and leaves no query running. `finish` may add to the whole report. */
export async function withRun(
  command: 'profile' | 'check',
  options: RunOptions,
  work: (run: Run) => Promise<void>,
  finish: (report: Report) => Promise<Report> = async (report) => report,
): Promise<Report> {
  requireCounts(options);
  const { signal, release } = stopSignal(options);
  try {
    const connection = await connect({ ...options, signal });
    const run = new Run(connection, options, signal);
    try {
      await work(run);
    } finally {
      await run.idle();
      await connection.close();
    }
    const report = await finish(run.report(command));
    return options.values === false ? withoutValues(report) : report;
  } finally {
    release();
  }
}
