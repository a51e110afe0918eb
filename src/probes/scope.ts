import type { Connection, RunSql, Table } from '../connectors/connection.js';
import { anyPartition } from '../connectors/remote/any-partition.js';
import type { Scope } from '../result/report.js';
import { partitionFilter } from './scope-filter.js';
import { findTimeline, type ScopeColumn } from './scope-timeline.js';
import { enclose } from './scope-where.js';

export interface ScopeOptions {
  readonly where?: string;
  /** How many of the newest dates to read. */
  readonly last?: number | 'all';
  /** Stands in for `last` on a warehouse table partitioned by date, unless `where` narrows the scope. */
  readonly defaultLast?: number;
}

export interface ResolvedScope {
  readonly scope: Scope;
  /** A condition over the table's unqualified columns. It may be joined to others with AND as it is. */
  readonly filter?: string;
}

interface PartitionScope {
  readonly partitions?: Scope['partitions'];
  readonly filter?: string;
}

/** Fixes the rows that a run reads. Partitions that arrive after this are left out of every probe. */
export async function resolveScope(
  connection: Connection,
  table: Table,
  options: ScopeOptions,
  run: RunSql,
): Promise<ResolvedScope> {
  const where = options.where?.trim() || undefined;
  const condition = where && enclose(where, connection.dialect.engine);
  const defaultLast = where ? undefined : options.defaultLast;
  const { partitions, filter } = await scopePartitions(connection, table, { last: options.last, defaultLast }, run);
  const conditions = [filter, condition].filter(Boolean);
  return {
    scope: { wholeTable: !where && !partitions, ...(where && { where }), ...(partitions && { partitions }) },
    ...(conditions.length > 0 && { filter: conditions.join(' and ') }),
  };
}

async function scopePartitions(
  connection: Connection,
  table: Table,
  { last, defaultLast }: ScopeOptions,
  run: RunSql,
): Promise<PartitionScope> {
  const { dialect } = connection;
  const isWarehouse = dialect.engine !== 'duckdb';
  const columns: ScopeColumn[] = table.partitionColumns.flatMap((partitioning, position) =>
    table.columns
      .filter(({ name }) => name === partitioning.name)
      .map(({ type }) => ({ ...partitioning, type, position })),
  );
  const [first] = columns;
  if (!first || (!isWarehouse && typeof last !== 'number')) return {};

  const all = await connection.listPartitions(table, run);
  const timeline = findTimeline(columns, all);
  const count = last ?? (timeline?.kind === 'dates' ? defaultLast : undefined);
  const hidesRows = columns.some(({ evolving, position }) => evolving && all.some((row) => row[position] === null));
  const leading = timeline?.columns ?? [first];
  const layout = {
    dialect,
    all,
    leading,
    trailing: hidesRows ? [] : columns.filter((column) => !leading.includes(column)),
    newest: timeline?.steps.at(-1)?.at(-1),
  };

  if (timeline && typeof count === 'number' && count < timeline.steps.length) {
    const chosen = timeline.steps.slice(-count).flat();
    const [from, to] = [chosen[0], chosen.at(-1)].map((row) => row && timeline.label(row));
    const column = leading.map(({ name }) => name).join('/');
    return {
      partitions: { column, scanned: chosen.length, total: all.length, from, to },
      filter: partitionFilter(chosen, layout),
    };
  }
  // A warehouse may refuse a query that has no filter on a partition column, even one meant for the whole table.
  if (!isWarehouse) return {};
  return { filter: hidesRows ? anyPartition(first, dialect) : partitionFilter(all, layout) };
}
