import { columnList } from '../wording.js';
import { repeatedCombinations } from './duplicates.js';
import { askCounts, type Column, equalSlots, projection, type Subject, slots } from './subject.js';

export interface PairCount {
  /** Rows that share the pivot's values with another row. */
  readonly rows: number;
  /** Pairs of rows that share them. */
  readonly pairs: number;
}

const activityOf = (pivot: readonly Column[]): string => `pairing rows by ${columnList(pivot.map(({ name }) => name))}`;

export async function countPairs(subject: Subject, pivot: readonly Column[]): Promise<PairCount> {
  const sql = `select sum(n), sum(cast(n as double) * (n - 1) / 2) from ${repeatedCombinations(subject, pivot)} d`;
  const [rows = 0, pairs = 0] = await askCounts(subject, activityOf(pivot), sql);
  return { rows, pairs };
}

/** Within INT on every engine. */
const bitsPerWord = 30;

/**
 * For the pairs of rows that agree on `pivot`, the distinct sets of `others` in which they differ, as bit masks.
 * Where there are more than `limit`, the smallest come back.
 */
export async function fetchDifferences(
  subject: Subject,
  pivot: readonly Column[],
  others: readonly Column[],
  limit: number,
  fewRowsRepeat: boolean,
): Promise<bigint[]> {
  const columns = [...pivot, ...others];
  const rows = projection(subject, columns);
  const repeating = fewRowsRepeat
    ? `(select ${slots(columns, 'r.c').join(', ')} from ${rows} r join ${repeatedCombinations(subject, pivot)} d on ${equalSlots(pivot, 'r', 'd')})`
    : rows;
  const names = slots(columns).slice(pivot.length);
  const words = Array.from({ length: Math.ceil(names.length / bitsPerWord) }, (_, word) =>
    names
      .slice(word * bitsPerWord, (word + 1) * bitsPerWord)
      .map((name, bit) => `case when a.${name} <> b.${name} then ${2 ** bit} else 0 end`),
  );
  const masks = words.map((bits, word) => `${bits.join(' + ')} as m${word}`);
  const distinct = `select distinct ${masks.join(', ')} from ${rows} a join ${repeating} b on ${equalSlots(pivot, 'a', 'b')}`;
  const size = words.flatMap((bits, word) =>
    bits.map((_, bit) => `sign(m${word} % ${2 ** (bit + 1)} - m${word} % ${2 ** bit})`),
  );
  const sql = `select ${slots(words, 'm').join(', ')}, ${size.join(' + ')} as n from (${distinct}) m order by n limit ${limit}`;
  const result = await subject.ask(activityOf(pivot), sql);
  return result.map((row) =>
    words.reduce((mask, _, word) => mask | (BigInt(row[word] ?? 0) << BigInt(word * bitsPerWord)), 0n),
  );
}
