import { trino } from '../../dialects/trino.js';
import type { Column, PartitionColumn } from '../connection.js';

/** A partition column, with the SQL that reads its value from the table's `$partitions`. */
export interface ListedColumn extends PartitionColumn {
  readonly listed: string;
}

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
  const placeOf = (name: string, type: string): number =>
    Math.max(...[name, trino.name(name)].map((spelling) => fields.indexOf(`, ${spelling} ${type}`)));
  return columns.flatMap(({ name, type }): ListedColumn[] => {
    if (placeOf(name, type.sql) >= 0) return [{ name, evolving: true, listed: field(name) }];
    if (type.kind !== 'date' && type.kind !== 'timestamp') return [];
    // After a change of partitioning, the newer field comes last, and holds NULL for the older files.
    const [newest] = periods
      .filter((period) => !columns.some((column) => column.name === `${name}_${period}`))
      .map((period) => ({ period, place: placeOf(`${name}_${period}`, period === 'day' ? 'date' : 'integer') }))
      .filter(({ place }) => place >= 0)
      .sort((a, b) => b.place - a.place);
    return newest ? [{ name, period: newest.period, evolving: true, listed: periodStart(name, newest.period) }] : [];
  });
}
