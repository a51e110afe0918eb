import { askCounts, type Column, projection, type Subject } from './subject.js';

export interface ValueCount {
  readonly value: string | null;
  readonly rows: number;
}

/** The rows per value of a column, for its greatest `limit` values, in ascending order. */
export async function countValues(subject: Subject, column: Column, limit: number): Promise<ValueCount[]> {
  const groups = `select c0, count(*) as n from ${projection(subject, [column])} p group by c0`;
  const sql = `select ${subject.dialect.toText('c0', column.type)} as v, n, c0 from (${groups}) g order by c0 desc limit ${limit}`;
  const rows = await subject.ask(`counting rows per ${column.name}`, sql);
  return rows.map(([value = null, count]) => ({ value, rows: Number(count) })).reverse();
}

/** Whether every value of a floating-point column is a whole number that it holds exactly. */
export async function isWhole(subject: Subject, column: Column): Promise<boolean> {
  const whole = `case when abs(c0) < ${2 ** 53} then case when c0 = floor(c0) then 1 end end`;
  const sql = `select count(c0), count(${whole}) from ${projection(subject, [column])} p`;
  const [values, wholeValues] = await askCounts(subject, `reading ${column.name}`, sql);
  return values === wholeValues;
}
