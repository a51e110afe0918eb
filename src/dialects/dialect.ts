import type { Engine } from '../result/report.js';
import type { ColumnType } from './column-type.js';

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
}
