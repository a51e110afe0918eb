import type { Engine } from '../result/report.js';
import type { ColumnType } from './column-type.js';

export interface DistinctEstimate {
  /** An aggregate that takes little memory, whatever the number of rows. */
  aggregate(expression: string, type: ColumnType): string;
  /** The distinct count that the aggregate's result stands for. */
  read(result: number): number;
  /** The true count is hardly ever more than this many times the estimate. */
  readonly margin: number;
}

/** How one engine spells what engines spell differently. Arguments named `expression` are SQL; others are text. */
export interface Dialect {
  readonly engine: Engine;
  /** A quoted identifier. */
  name(identifier: string): string;
  /** A text literal. */
  string(value: string): string;
  /** A constant of the given type, from the text that `toText` gives for it. */
  literal(value: string, type: ColumnType): string;
  /** Text that tells any two unequal values of a scalar type apart. NULL stays NULL. */
  toText(expression: string, type: ColumnType): string;
  /** The value in a form that groups and joins as it compares. */
  comparable(expression: string, type: ColumnType): string;
  /** The same value, where the engine would otherwise believe a declared constraint about it. */
  disguise?(expression: string): string;
  /** The MD5 of a text, in hex. */
  md5(expression: string): string;
  /** Days from 1970 to a date. */
  dayNumber(expression: string): string;
  readonly distinctEstimate: DistinctEstimate;
  /** An aggregate that counts the distinct values of a BIGINT from 0 to below `size`, where those fit a bitmap. */
  countInBitmap?(expression: string, size: bigint): string | undefined;
  /** Keeps one statement within what the engine compiles quickly. */
  readonly columnsPerScan: number;
  /** A quick hash of some values, on an engine that has `as materialized`. The others run a WITH query at each use. */
  hash?(expressions: readonly string[], bits: 32 | 64): string;
  /** The text that a text partition column reads as in its NULL partition, where that may not be NULL. */
  nullPartition?(type: ColumnType): string;
}
