import { askOneRow, type Column, columnValue, rowsOf, type Subject, whyIncomparable } from './subject.js';

export interface ColumnStatistics {
  readonly column: Column;
  readonly nulls: number;
  /** An estimate. Absent for a column that cannot be compared. */
  readonly distinct?: number;
  readonly min?: string;
  readonly max?: string;
}

export interface Statistics {
  readonly rows: number;
  readonly columns: readonly ColumnStatistics[];
  /** A true distinct count is hardly ever more than this many times its estimate. */
  readonly margin: number;
}

function aggregatesOf(subject: Subject, column: Column): string[] {
  const { dialect } = subject;
  const { type } = column;
  const name = `t.${dialect.name(column.name)}`;
  if (whyIncomparable(column)) return [`count(case when ${name} is not null then 1 end)`];
  const counts = [`count(${name})`, dialect.distinctEstimate.aggregate(columnValue(subject, column), type)];
  if (type.kind === 'binary' || type.kind === 'other') return counts;
  return [...counts, ...['min', 'max'].map((end) => dialect.toText(`${end}(${name})`, type))];
}

async function scan(subject: Subject, columns: readonly Column[]): Promise<Omit<Statistics, 'margin'>> {
  const aggregates = columns.map((column) => aggregatesOf(subject, column));
  const list = ['count(*)', ...aggregates.flat()].map((aggregate, index) => `${aggregate} as s${index}`);
  const sql = `select ${list.join(', ')} from ${rowsOf(subject)} t`;
  const [count, ...results] = await askOneRow(subject, 'gathering statistics', sql);
  const rows = Number(count);
  return {
    rows,
    columns: columns.map((column, index) => {
      const [present, distinct, min, max] = results.splice(0, aggregates[index]?.length);
      return {
        column,
        nulls: rows - Number(present),
        distinct: distinct === undefined ? undefined : subject.dialect.distinctEstimate.read(Number(distinct)),
        min: min ?? undefined,
        max: max ?? undefined,
      };
    }),
  };
}

/** The row count, exact null counts, estimated distinct counts and ranges. Each column is read once. */
export async function gatherStatistics(subject: Subject): Promise<Statistics> {
  const { columnsPerScan, distinctEstimate } = subject.dialect;
  const { columns } = subject.table;
  const scans = await Promise.all(
    Array.from({ length: Math.ceil(columns.length / columnsPerScan) }, (_, index) =>
      scan(subject, columns.slice(index * columnsPerScan, (index + 1) * columnsPerScan)),
    ),
  );
  return {
    rows: Math.max(0, ...scans.map(({ rows }) => rows)),
    columns: scans.flatMap((part) => part.columns),
    margin: distinctEstimate.margin,
  };
}
