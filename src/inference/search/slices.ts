import { isShortened, type Slice } from '../../probes/subject.js';
import type { ColumnFacts, Columns, Survey } from '../survey.js';

/** Below this many rows, a whole probe costs about as much as one on a slice. */
export const manyRows = 200_000;
export const sliceShare: number = 1 / 64;

/** The column by which a large table is sliced, so that the rows that agree on `columns` stay together. */
export function sliceColumnOf({ rows }: Survey, columns: Columns): ColumnFacts | undefined {
  if (rows < manyRows) return undefined;
  return columns
    .filter(({ column, distinct }) => distinct >= 8 && /^(integer|decimal|date|text)$/.test(column.type.kind))
    .sort((a, b) => b.distinct - a.distinct)[0];
}

export function sliceFor(survey: Survey, columns: Columns): Slice | undefined {
  const widest = sliceColumnOf(survey, columns);
  if (widest?.min === undefined || widest.max === undefined) return undefined;
  const { column, min, max, values } = widest;
  if (column.type.kind === 'integer') {
    return { column, from: min, to: String(BigInt(min) + (BigInt(max) - BigInt(min)) / BigInt(1 / sliceShare)) };
  }
  const sorted = values
    .filter((value) => !isShortened(value) && !/\p{Cc}/u.test(value))
    .sort(column.type.kind === 'decimal' ? (a, b) => Number(a) - Number(b) : undefined);
  const [from, to] = [sorted[0], sorted[Math.floor(sorted.length * sliceShare)]];
  return from === undefined || to === undefined ? undefined : { column, from, to };
}
