import type { ConnectOptions } from '../connectors/connection.js';
import type { Report } from '../result/report.js';

export interface Progress {
  readonly tablesDone: number;
  readonly tables: number;
  readonly queries: number;
  /** What is being done, such as "orders: proving (id)". */
  readonly activity: string;
}

export interface RunOptions extends Omit<ConnectOptions, 'writable'> {
  /** A row filter in the engine's SQL. */
  readonly where?: string;
  /** How many of the newest partitions to read. */
  readonly last?: number | 'all';
  /** How many queries may run at once, across all tables. */
  readonly concurrency?: number;
  /** How many queries the whole run may send. */
  readonly maxQueries?: number;
  /** False leaves every data value out of the report. */
  readonly values?: boolean;
  readonly onProgress?: (progress: Progress) => void;
  readonly onSql?: (sql: string) => void;
  /** Told the files that a table is read from, before its rows are probed. It may reject to end the run. */
  readonly onFiles?: (paths: readonly string[]) => Promise<void>;
}

export interface ProfileOptions extends RunOptions {
  /** Files and folders or, with `db`, table names and patterns. With `db` and none, the whole schema. */
  readonly tables?: readonly string[];
  /** Also lists every minimal key. */
  readonly all?: boolean;
  /** The largest share of rows that may spoil an evident key for it to be called broken. */
  readonly tolerance?: number;
  /** An earlier report, to find drift from. */
  readonly baseline?: Report;
}

export interface CheckOptions extends RunOptions {
  readonly tables: readonly string[];
  readonly key: readonly string[];
}

export interface LinkClaim {
  readonly columns: readonly string[];
  /** The `name` of another claim. */
  readonly table: string;
  readonly references: readonly string[];
  /** A number of rows or, below 1, a share of them. Without it, orphans fail nothing. */
  readonly maxOrphans?: number;
}

/** What someone says about one table. */
export interface TableClaim extends Pick<ConnectOptions, 'encoding' | 'sheet'> {
  /** The name in the report. */
  readonly name: string;
  readonly source: string;
  readonly key: readonly string[];
  /** The claim's own row filter. */
  readonly where?: string;
  /** One row per key will be kept, so repeats do not fail. NULLs still do. */
  readonly dedupe?: boolean;
  /** Rows that differ in this column alone are one version loaded twice, and do not fail. */
  readonly loadColumn?: string;
  readonly foreignKeys?: readonly LinkClaim[];
}
