import type { Dialect } from '../dialects/dialect.js';
import type { Column, PartitionColumn } from './connection.js';

/** The literal that a text partition column reads as in its NULL partition, on an engine that does not give NULL. */
export function nullPartitionLiteral(
  dialect: Dialect,
  { name, type }: Column,
  partitionColumns: readonly PartitionColumn[] = [],
): string | undefined {
  const isTextPartition = type.kind === 'text' && partitionColumns.some((partition) => partition.name === name);
  return isTextPartition && dialect.nullPartition ? dialect.string(dialect.nullPartition(type)) : undefined;
}
