import { repeatedCombinations } from './duplicates.js';
import { type Column, equalSlots, projection, type Row, type Subject, shortText, slots } from './subject.js';

async function fetchTexts(
  subject: Subject,
  activity: string,
  columns: readonly Column[],
  rows: string,
): Promise<Row[]> {
  const texts = columns.map((column, index) => `${shortText(subject, `c${index}`, column)} as v${index}`);
  const floats = columns.map(({ type }) => type.kind === 'float');
  const result = await subject.ask(activity, `select ${texts.join(', ')} from ${rows} s`);
  if (!floats.includes(true)) return [...result];
  // -0.0 equals 0.0, but prints with its sign.
  return result.map((row) => row.map((text, index) => (floats[index] && text && Number(text) === 0 ? '0' : text)));
}

/** Rows that lie next to each other: near-duplicates meet there, as they seldom do in a uniform sample. */
export function sampleRows(subject: Subject, columns: readonly Column[], limit: number): Promise<Row[]> {
  return fetchTexts(subject, 'sampling', columns, projection(subject, columns, `limit ${limit}`));
}

/** Up to `limit` rows that share their `key` with another row: the key's values first, then the `others`. */
export function sampleCollisions(
  subject: Subject,
  key: readonly Column[],
  others: readonly Column[],
  limit: number,
): Promise<Row[]> {
  const columns = [...key, ...others];
  // Far fewer groups than rows, so that the rows that come back meet in pairs.
  const groups = `(select * from ${repeatedCombinations(subject, key)} g limit ${Math.ceil(limit / 4)})`;
  const rows = `(select ${slots(columns, 'r.c').join(', ')} from ${projection(subject, columns)} r join ${groups} d on ${equalSlots(key, 'r', 'd')} limit ${limit})`;
  return fetchTexts(subject, 'fetching counterexamples', columns, rows);
}
