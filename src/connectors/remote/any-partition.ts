import type { Dialect } from '../../dialects/dialect.js';
import type { Column } from '../connection.js';

/**
 * A filter on a partition column that every row passes, for warehouses that insist on one. An optimiser would reduce
 * `x is null or x is not null` to no filter at all.
 */
export function anyPartition({ name, type }: Column, dialect: Dialect): string {
  return `coalesce(length(${dialect.toText(dialect.name(name), type)}), 0) >= 0`;
}
