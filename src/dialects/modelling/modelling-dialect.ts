import type { ColumnType } from '../column-type.js';
import type { Dialect } from '../dialect.js';

export interface TableColumn {
  readonly name: string;
  readonly type: ColumnType;
  readonly comment?: string;
}

export interface TableShape {
  readonly name: string;
  readonly comment: string;
  /** In stored order: the partition column is last where the engine wants it so. */
  readonly columns: readonly TableColumn[];
  readonly partition?: string;
}

/** A SELECT, with its WITH clause apart: Hive takes that only at the very start of a statement. */
export interface Query {
  readonly with?: string;
  readonly select: string;
}

/** Where tables are built, and in which format. */
export interface Destination {
  readonly catalog?: string;
  readonly schema?: string;
  readonly storage?: 'parquet' | 'orc';
  /** The kind of a Trino catalog. */
  readonly tableFormat?: 'hive' | 'iceberg';
  /** The Hive catalogs of Trino that hold sources, where they are known. */
  readonly hiveSources?: readonly string[];
}

/** How an engine spells values. Arguments are SQL, except for `pattern`, `replacement` and `message`. */
export interface ValueDialect {
  /** The type in which a built table stores a value of the given type, from any engine. */
  typeName(type: ColumnType): string;
  /** The engine's own text for a value. */
  text(value: string): string;
  /** Digits with no exponent. */
  decimalText(value: string, type: ColumnType): string;
  /** With no trailing zeros in the fraction. */
  timestampText(value: string): string;
  hex(binary: string): string;
  /** Lower-case hex, over UTF-8. */
  sha1(text: string): string;
  /** NULL where the value does not fit. */
  tryCast(value: string, typeName: string): string;
  /** The time that a clock in UTC shows at an instant. */
  toUtc(instant: string, type: ColumnType): string;
  fromUtc(timestamp: string): string;
  /** Reads `yyyyMMdd` or `yyyyMMddHHmmss`. Like the two below, it gives NULL for a time that does not exist. */
  readDigits(text: string, withClock: boolean): string;
  /** Reads a date that starts with the year, and any time of day after a space or a T, down to microseconds. */
  readLocal(text: string): string;
  /** Reads the same with Z or an offset at its end, as the time in UTC. */
  readZoned(text: string): string;
  fromEpochMillis(millis: string): string;
  matches(text: string, pattern: string): string;
  /** `replacement` names groups as `$1`. */
  replace(text: string, pattern: string, replacement: string): string;
  /** Window functions, for rows in the order of `time`: the value of the newest and of the oldest row that has one. */
  newestValue(value: string, time: string): string;
  oldestValue(value: string, time: string): string;
  /** A form of a nested value that can be grouped. */
  groupable(nested: string): string;
  /** An expression that fails its statement where the condition holds. */
  stopWhen(condition: string, message: string): string;
}

/** How an engine makes and replaces tables. A `relation` is SQL, as `relation()` gives it. */
export interface TableDialect {
  readonly destination: Destination;
  /**
   * What replaces rows in one step: DELETE and INSERT in a transaction, MERGE, or INSERT OVERWRITE.
   * `overwrite-partitions` is for an engine that cannot safely overwrite an unpartitioned table, which is renamed instead.
   */
  readonly publishing: 'transaction' | 'merge' | 'overwrite' | 'overwrite-partitions';
  /** Statements that a session needs before any other. */
  readonly settings: readonly string[];
  /** Today's date in UTC, once the settings have run. */
  readonly today: string;
  /** The most partitions that one INSERT is sure to write, and the error for more. */
  readonly partitionLimit?: { readonly count: number; readonly error: RegExp };
  relation(table: string): string;
  /** A table as a view beside it names it. */
  relationInView(table: string): string;
  /** Gives the names of the schemas beside the destination. */
  readonly listSchemas: string;
  /** Gives the names of the destination's tables and views, and in a second column their comments if it can. */
  readonly listTables: { readonly sql: string; readonly nameColumn: number; readonly commentColumn?: number };
  createTable(relation: string, shape: TableShape, ifMissing: boolean): string[];
  createView(relation: string, comment: string, select: string): string[];
  insert(relation: string, shape: TableShape, query: Query): string[];
  /** Replaces the partitions that the query has rows for, or the whole of an unpartitioned table. */
  overwrite(relation: string, shape: TableShape, query: Query): string[];
  rename(from: string, to: string): string;
}

export interface ModellingDialect extends Dialect, ValueDialect, TableDialect {}
