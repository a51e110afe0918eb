import { askCounts, type Column, columnValue, rowsOf, type Subject } from './subject.js';

/** Up to here, fewer than one row in a hundred shares a 32-bit hash by chance. */
const mostRowsFor32Bits = 2 ** 25;

/** Whether rows that agree on the columns surely share a hash. A hash ignores collation. */
export function canHash({ dialect, table }: Subject, columns: readonly Column[]): boolean {
  const isSound = ({ type: { kind } }: Column): boolean =>
    kind === 'text' ? table.isUncollated === true : kind !== 'nested' && kind !== 'other';
  return dialect.hash !== undefined && columns.every(isSound);
}

/** A hash of the rows aliased `t`. Given their number, it is as short as sets most of them apart. */
export function hashOf(subject: Subject, columns: readonly Column[], rows: number = Number.POSITIVE_INFINITY): string {
  const values = columns.map((column) => columnValue(subject, column));
  return subject.dialect.hash?.(values, rows > mostRowsFor32Bits ? 64 : 32) ?? '0';
}

/** The hash, or NULL for a row with a NULL in one of the columns. */
export function hashWithoutNulls(subject: Subject, columns: readonly Column[]): string {
  const present = columns.map((column) => `${columnValue(subject, column)} is not null`).join(' and ');
  return `case when ${present} then ${hashOf(subject, columns)} end`;
}

/** Where most values are distinct, sorting finds the repeats in half the time and memory of grouping. */
function besidePrevious(subject: Subject, hash: string): string {
  return `(select h, lag(h) over (order by h) as previous from (select ${hash} as h from ${rowsOf(subject)} t) u)`;
}

/** A subquery of the hashes `h` that repeat, with their row count `n`. */
export function repeatedHashes(subject: Subject, hash: string): string {
  return `(select h, count(*) + 1 as n from ${besidePrevious(subject, hash)} s where h = previous group by h)`;
}

/** The row count, if no row has a NULL or another row's hash. That proves a key; the opposite refutes none. */
export async function countIfHashesDiffer(
  subject: Subject,
  activity: string,
  columns: readonly Column[],
): Promise<number | undefined> {
  const hashes = besidePrevious(subject, hashWithoutNulls(subject, columns));
  const sql = `select count(*), count(case when h is null or h = previous then 1 end) from ${hashes} s`;
  const [rows, doubts] = await askCounts(subject, activity, sql);
  return doubts === 0 ? rows : undefined;
}
