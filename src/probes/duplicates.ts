import type { Duplicate, KeyReport } from '../result/report.js';
import { askCounts, type Column, equalSlots, projection, type Subject, shortText, slots } from './subject.js';

/** A subquery of the NULL-free combinations that repeat, with their row count `n`. */
export function repeatedCombinations(subject: Subject, key: readonly Column[]): string {
  const names = slots(key);
  const present = names.map((name) => `${name} is not null`).join(' and ');
  const rows = projection(subject, key);
  return `(select ${names.join(', ')}, count(*) as n from ${rows} p where ${present} group by ${names.join(', ')} having count(*) > 1)`;
}

export async function findWorstDuplicates(subject: Subject, key: readonly Column[]): Promise<Duplicate[]> {
  const texts = key.map(({ type }, index) => `${subject.dialect.toText(`c${index}`, type)} as v${index}`);
  const order = ['n desc', ...slots(key, 'v')].join(', ');
  const sql = `select n, ${texts.join(', ')} from ${repeatedCombinations(subject, key)} d order by ${order} limit 5`;
  const rows = await subject.ask('fetching duplicates', sql);
  return rows.map(([count, ...values]) => ({ values, rows: Number(count) }));
}

/** Tells the repeats that are whole-row copies from those that conflict in one of the `others`. */
export async function compareRepeats(
  subject: Subject,
  key: readonly Column[],
  others: readonly Column[],
): Promise<NonNullable<KeyReport['repeats']>> {
  const keys = slots(key).join(', ');
  const rest = slots(others, 'v');
  const texts = others.map((column, index) => `${shortText(subject, `r.c${key.length + index}`, column)} as v${index}`);
  const repeating = `select ${[...slots(key, 'r.c'), ...texts].join(', ')} from ${projection(subject, [...key, ...others])} r join ${repeatedCombinations(subject, key)} d on ${equalSlots(key, 'r', 'd')}`;
  const all = [keys, ...rest].join(', ');
  const variants = `select ${all}, count(*) as n from (${repeating}) x group by ${all}`;
  const differs = rest.map(
    (name, index) =>
      `case when min(${name}) <> max(${name}) or (count(${name}) > 0 and count(${name}) < count(*)) then 1 else 0 end as d${index}`,
  );
  const groups = `select ${['sum(n) - count(*) as copies', 'count(*) - 1 as conflicts', ...differs].join(', ')} from (${variants}) v group by ${keys}`;
  const totals = ['sum(copies)', 'sum(conflicts)', ...slots(others, 'd').map((name) => `max(${name})`)];
  const [copiedRows = 0, conflictingRows = 0, ...conflicts] = await askCounts(
    subject,
    'comparing duplicates',
    `select ${totals.join(', ')} from (${groups}) g`,
  );
  return {
    copiedRows,
    conflictingRows,
    conflictingColumns: others.filter((_, index) => conflicts[index]).map(({ name }) => name),
  };
}
