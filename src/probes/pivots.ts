import { columnList } from '../wording.js';
import { repeatedCombinations } from './duplicates.js';
import { packColumns } from './key-count.js';
import type { ColumnStatistics } from './statistics.js';
import { askCounts, type Column, columnValue, equalSlots, rowsOf, type Subject, slots } from './subject.js';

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

export interface DifferenceQuery {
  readonly pivot: readonly Column[];
  readonly others: readonly Column[];
  /** A proven key. Where it packs into a number, each pair is compared once and not twice. */
  readonly key: readonly ColumnStatistics[];
  /** Most rows share the pivot with no other, so it pays to drop those before the join. */
  readonly fewRowsRepeat: boolean;
  readonly limit: number;
}

/** The WITH and FROM clauses that pair, as `a` and `b`, the rows that agree on the pivot. */
function pairedRows(subject: Subject, { pivot, others, key, fewRowsRepeat }: DifferenceQuery): [string, string] {
  const order = packColumns(subject, key)?.code;
  const values = [...pivot, ...others].map((column, index) => `${columnValue(subject, column)} as c${index}`);
  const rows = `(select ${values.join(', ')}${order ? `, ${order} as k` : ''} from ${rowsOf(subject)} t)`;
  const join = (left: string, right: string): string =>
    `${left} a join ${right} b on ${equalSlots(pivot, 'a', 'b')}${order ? ' where a.k < b.k' : ''}`;
  if (!fewRowsRepeat) return ['', join(rows, rows)];
  const repeating = `(select r.* from ${rows} r join ${repeatedCombinations(subject, pivot)} d on ${equalSlots(pivot, 'r', 'd')})`;
  if (!subject.dialect.sharesSubqueries) return ['', join(rows, repeating)];
  return [`with keyprobe_repeating as ${repeating} `, join('keyprobe_repeating', 'keyprobe_repeating')];
}

/**
 * For the pairs of rows that agree on the pivot, the distinct sets of `others` in which they differ, as bit masks.
 * Where there are more than `limit`, the smallest come back.
 */
export async function fetchDifferences(subject: Subject, query: DifferenceQuery): Promise<bigint[]> {
  const { pivot, others, limit } = query;
  const names = slots([...pivot, ...others]).slice(pivot.length);
  const words = Array.from({ length: Math.ceil(names.length / bitsPerWord) }, (_, word) =>
    names.slice(word * bitsPerWord, (word + 1) * bitsPerWord),
  );
  const masks = words.map(
    (group, word) =>
      `${group.map((name, bit) => `cast(a.${name} <> b.${name} as integer) * ${2 ** bit}`).join(' + ')} as m${word}`,
  );
  const sizes = words.map(
    (group, word) =>
      `(${group.map((_, bit) => `cast(m${word} % ${2 ** (bit + 1)} >= ${2 ** bit} as integer)`).join(' + ')})`,
  );
  const [shared, pairs] = pairedRows(subject, query);
  const distinct = `select distinct ${masks.join(', ')} from ${pairs}`;
  const sql = `${shared}select ${slots(words, 'm').join(', ')}, ${sizes.join(' + ')} as n from (${distinct}) m order by n limit ${limit}`;
  const rows = await subject.ask(activityOf(pivot), sql);
  return rows.map((row) =>
    words.reduce((mask, _, word) => mask | (BigInt(row[word] ?? 0) << BigInt(word * bitsPerWord)), 0n),
  );
}
