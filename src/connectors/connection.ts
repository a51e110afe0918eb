import type { ColumnType } from '../dialects/column-type.js';
import type { Dialect } from '../dialects/dialect.js';

/** Values by position, as exact text: nothing is rounded on its way out of an engine. */
export type Row = readonly (string | null)[];

export interface QueryResult {
  readonly rows: readonly Row[];
  /** Present where the engine tells. */
  readonly bytesRead?: number;
  readonly rowsRead?: number;
}

/** Runs one statement. Catalog look-ups are given one, so that they share their caller's queue, limits and signal. */
export type RunSql = (sql: string) => Promise<readonly Row[]>;

export interface TableRef {
  /** The name in reports: a table's own, or a file's base name. */
  readonly name: string;
  /** What `locate` takes to find this table again: a path, or a table name, qualified where it needs to be. */
  readonly source: string;
  /** For a file: these take the place of the connection's options. */
  readonly sheet?: string;
  readonly encoding?: string;
}

export interface Column {
  readonly name: string;
  readonly type: ColumnType;
  readonly comment?: string;
  /** For a text file's time that is not spelled the ISO way: its pattern, in the notation of a spec's `format`. */
  readonly format?: string;
  /** For a text file's column that a plain cast would misread (`1,50`): SQL for its value from SQL for its text. */
  readonly fromWritten?: (text: string) => string;
}

export interface PartitionColumn {
  readonly name: string;
  /** Iceberg's hidden partitioning: a partition holds one such period of a time column. */
  readonly period?: 'hour' | 'day' | 'month' | 'year';
  /** Iceberg: files written before this column partitioned the table are listed under NULL, whatever they hold. */
  readonly evolving?: boolean;
}

export interface Table extends TableRef {
  /** What follows FROM on this connection. It takes an alias. */
  readonly relation: string;
  /** The same rows for SQL that is run elsewhere, where `relation` lives only as long as this connection. */
  readonly portableRelation?: string;
  /** For a text file: portable SQL for the same rows with each column as the text that was written. */
  readonly writtenRelation?: string;
  /** The files that hold the table, where it is read from files. */
  readonly files?: readonly string[];
  /** No column has a collation, so texts are equal just where their bytes are. */
  readonly isUncollated?: boolean;
  /** All columns in their order, partition columns too. */
  readonly columns: readonly Column[];
  readonly partitionColumns: readonly PartitionColumn[];
  readonly comment?: string;
  /** What the reader decided that the user should know, such as a title above the header. */
  readonly notes?: readonly string[];
}

/**
 * One engine, reached. Calls may overlap. An aborted call cancels its statement on the engine, then rejects with the
 * signal's reason. Every other failure rejects with a KeyprobeError that holds the engine's own message.
 */
export interface Connection {
  readonly dialect: Dialect;
  /** Where it points, fit to show: no secret. */
  readonly label: string;
  /** How many statements to run at once where the user does not say. */
  readonly defaultConcurrency: number;
  /** Runs a statement that changes nothing, so that a passing fault may run it again. */
  query(sql: string, signal?: AbortSignal): Promise<QueryResult>;
  /** Runs a statement that writes. It is never sent again once the engine may have taken it. */
  execute(sql: string, signal?: AbortSignal): Promise<QueryResult>;
  /** The tables that a name, pattern or path stands for; with none, the whole schema. Rejects where there are none. */
  locate(patterns: readonly string[], run: RunSql): Promise<TableRef[]>;
  describe(table: TableRef, run: RunSql): Promise<Table>;
  /** One row per partition, in the order of `partitionColumns`. A period is given as the time at which it starts. */
  listPartitions(table: Table, run: RunSql): Promise<Row[]>;
  close(): Promise<void>;
}

export interface ConnectOptions {
  /** A `trino://`, `hive://` or JDBC URL, or a DuckDB file. Without one, tables are files. */
  readonly db?: string;
  readonly password?: string;
  readonly token?: string;
  /** Called where a login needs a password and none was given. */
  readonly askPassword?: (user: string) => Promise<string>;
  /** The encoding of text files that are neither UTF-8 nor UTF-16 with a BOM. */
  readonly encoding?: string;
  /** The sheet of a workbook. */
  readonly sheet?: string;
  /** A cap on embedded DuckDB's memory, such as `2GB`. Past it, DuckDB spills to disk. */
  readonly memoryLimit?: string;
  /** Opens a DuckDB file for writing, and creates it if need be. */
  readonly writable?: boolean;
  /** The run's time limit, for engines that can also enforce it themselves. */
  readonly timeoutSeconds?: number;
  /** Ends connecting. */
  readonly signal?: AbortSignal;
}
