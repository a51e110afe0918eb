import { trino } from '../../dialects/trino.js';
import type { Column, PartitionColumn } from '../connection.js';

/** A partition column, with the SQL that reads its value from the table's `$partitions`. */
export interface ListedColumn extends PartitionColumn {
  readonly listed: string;
  readonly evolving?: boolean;
}

/** Finest first. */
const periods = ['hour', 'day', 'month', 'year'] as const;

const field = (name: string): string => `"partition".${trino.name(name)}`;

/** A day is listed as a date, and any other period as its number since 1970. */
function periodStart(column: string, period: (typeof periods)[number]): string {
  const value = field(`${column}_${period}`);
  return period === 'day'
    ? `cast(${value} as timestamp(0))`
    : `date_add('${period}', ${value}, timestamp '1970-01-01 00:00:00')`;
}

/**
 * Reads the partitioning from the type of `$partitions.partition`, such as `row(ts_day date, region varchar)`. Unlike
 * SHOW CREATE TABLE, that needs no more than the right to read. Buckets and truncations say nothing of time.
 */
export function icebergPartitioning(rowType: string, columns: readonly Column[]): ListedColumn[] {
  // Some versions quote a field's name and some do not, so the type cannot be parsed, only searched.
  const fields = rowType.toLowerCase().replace(/^row\(/, ', ');
  const hasField = (name: string, type: string): boolean =>
    [name, trino.name(name)].some((spelling) => fields.includes(`, ${spelling} ${type}`));
  const isColumn = (name: string): boolean => columns.some((column) => column.name === name);
  return columns.flatMap(({ name, type }): ListedColumn[] => {
    if (hasField(name, type.sql)) return [{ name, evolving: true, listed: field(name) }];
    if (type.kind !== 'date' && type.kind !== 'timestamp') return [];
    // A table whose partitioning was changed lists the old fields beside the new.
    const used = periods.filter(
      (period) =>
        hasField(`${name}_${period}`, period === 'day' ? 'date' : 'integer') && !isColumn(`${name}_${period}`),
    );
    const starts = used.map((period) => periodStart(name, period));
    return used[0] ? [{ name, period: used[0], evolving: true, listed: `coalesce(${starts.join(', ')}, null)` }] : [];
  });
}
