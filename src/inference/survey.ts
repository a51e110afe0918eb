import { sampleRows } from '../probes/samples.js';
import { type ColumnStatistics, gatherStatistics } from '../probes/statistics.js';
import { type Column, type Subject, whyIncomparable } from '../probes/subject.js';
import { findTimeFormat, readTime, type TimeFormat } from '../time-format.js';
import { type ColumnShape, type Meaning, readMeanings } from './meaning/roles.js';
import { type ColumnSet, setOf } from './search/column-set.js';
import { RowSample } from './search/row-sample.js';

/** All that is known of one column before any key is tried. */
export interface ColumnFacts extends ColumnStatistics, ColumnShape, Meaning {
  readonly position: number;
  readonly distinct: number;
  readonly distinctIsExact: boolean;
  /** The true distinct count is hardly ever above this. */
  readonly mostDistinct: number;
  readonly comparable: boolean;
  /** It can be part of a key: it is comparable and has no NULL. */
  readonly eligible: boolean;
}

export interface Survey {
  readonly subject: Subject;
  readonly rows: number;
  readonly columns: readonly ColumnFacts[];
  readonly sample: RowSample;
  /** The table is so small that its sample has every row. */
  readonly sampledWhole: boolean;
}

export type Columns = readonly ColumnFacts[];

export const namesOf = (columns: Columns): string[] => columns.map(({ column }) => column.name);
export const plainColumns = (columns: Columns): Column[] => columns.map(({ column }) => column);
export const positionsIn = (columns: Columns): number[] => columns.map(({ position }) => position);
export const columnSetOf = (columns: Columns): ColumnSet => setOf(positionsIn(columns));
export const inTableOrder = (columns: Columns): Columns =>
  [...new Set(columns)].sort((a, b) => a.position - b.position);
export const without = (columns: Columns, dropped: Columns): Columns => columns.filter((one) => !dropped.includes(one));

export function columnsAt({ columns }: Survey, positions: readonly number[]): Columns {
  return positions.map((position) => columns[position] as ColumnFacts);
}

/** The columns of the given names, or undefined where one is missing or cannot be compared. */
export function columnsNamed({ columns }: Survey, names: readonly string[]): Columns | undefined {
  const found = names.map((name) => columns.find(({ column, comparable }) => comparable && column.name === name));
  return found.every((column) => column !== undefined) ? found : undefined;
}

/** A few thousand rows, fewer of a wide table. */
export function sampleSize(columns: number): number {
  return Math.max(200, Math.min(3000, Math.floor(60_000 / columns)));
}

function timeFormatOf({ column, min, max }: ColumnStatistics, values: readonly string[]): TimeFormat | undefined {
  if ((column.type.kind !== 'text' && column.type.kind !== 'integer') || !min || !max) return undefined;
  if (!findTimeFormat([min, max])) return undefined;
  const format = findTimeFormat([min, max, ...values]);
  return format && values.every((value) => readTime(value, format) !== undefined) ? format : undefined;
}

function distinctCounts(
  { column, nulls, distinct = 0, min, max }: ColumnStatistics,
  seen: number,
  { rows, margin, sampledWhole }: { rows: number; margin: number; sampledWhole: boolean },
): Pick<ColumnFacts, 'distinct' | 'distinctIsExact' | 'mostDistinct'> {
  const constant = min !== undefined && min === max;
  const span = column.type.kind === 'integer' && min && max ? Number(BigInt(max) - BigInt(min)) + 1 : rows;
  const most = constant ? 1 : Math.min(rows - nulls, span);
  if (sampledWhole) return { distinct: seen, distinctIsExact: true, mostDistinct: seen };
  const within = (count: number): number => Math.min(most, Math.max(seen, count));
  return {
    distinct: within(distinct),
    distinctIsExact: most <= Math.max(seen, 1),
    mostDistinct: within(Math.ceil(distinct * margin) + 1),
  };
}

/** One statistics scan and one sample. `otherTables` are the names of the tables beside this one, as words. */
export async function surveyTable(subject: Subject, otherTables: readonly (readonly string[])[]): Promise<Survey> {
  const { table } = subject;
  const comparable = table.columns.filter((column) => !whyIncomparable(column));
  const limit = sampleSize(comparable.length);
  const [statistics, sampled] = await Promise.all([
    gatherStatistics(subject),
    comparable.length > 0 ? sampleRows(subject, comparable, limit) : [],
  ]);
  const { rows, margin } = statistics;
  const sample = new RowSample(
    sampled,
    comparable.map((column) => table.columns.indexOf(column)),
  );
  const sampledWhole = sample.size === rows;
  const shapes = statistics.columns.map((counts, position) => {
    const values = sample.valuesOf(position);
    const isComparable = !whyIncomparable(counts.column);
    return {
      ...counts,
      ...distinctCounts(counts, values.length, { rows, margin, sampledWhole }),
      position,
      values,
      timeFormat: timeFormatOf(counts, values),
      comparable: isComparable,
      eligible: isComparable && counts.nulls === 0,
    };
  });
  const meanings = readMeanings(table, shapes, otherTables);
  const columns = shapes.map((shape, position) => ({ ...shape, ...(meanings[position] as Meaning) }));
  return { subject, rows, columns, sample, sampledWhole };
}
