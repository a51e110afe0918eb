import { columnList } from '../wording.js';
import { canHash, countIfHashesDiffer } from './hashes.js';
import type { ColumnStatistics } from './statistics.js';
import { askCounts, type Column, projection, rowsOf, type Subject, slots } from './subject.js';

/** Exact counts for a set of columns. They come from one statement, so a table that is being written cannot skew them. */
export interface KeyCount {
  readonly rows: number;
  readonly nullRows: number;
  readonly distinct: number;
  readonly duplicateRows: number;
  /** In the order of the columns. */
  readonly nullsByColumn: readonly number[];
}

export function isKey({ rows, distinct }: KeyCount): boolean {
  return rows > 0 && distinct === rows;
}

function activityOf(columns: readonly Column[]): string {
  return `counting ${columnList(columns.map(({ name }) => name))}`;
}

/** Groups by the columns themselves. Unlike a concatenation, that never merges two combinations. */
export async function countKey(subject: Subject, columns: readonly Column[]): Promise<KeyCount> {
  const names = slots(columns);
  const rowsWhere = (condition: string): string => `sum(case when ${condition} then n else 0 end)`;
  const anyNull = names.map((name) => `${name} is null`);
  const aggregates = [
    'sum(n)',
    `sum(case when ${anyNull.join(' or ')} then 0 else 1 end)`,
    rowsWhere(anyNull.join(' or ')),
    ...anyNull.map(rowsWhere),
  ];
  const { disguise } = subject.dialect;
  const plain = projection(subject, columns);
  const values = disguise
    ? `(select ${names.map((name) => `${disguise(name)} as ${name}`).join(', ')} from ${plain} q)`
    : plain;
  const groups = `select ${names.join(', ')}, count(*) as n from ${values} p group by ${names.join(', ')}`;
  const sql = `select ${aggregates.join(', ')} from (${groups}) g`;
  const [rows = 0, distinct = 0, nullRows = 0, ...nullsByColumn] = await askCounts(subject, activityOf(columns), sql);
  return { rows, nullRows, distinct, duplicateRows: rows - nullRows - distinct, nullsByColumn };
}

interface Digit {
  readonly value: string;
  readonly low: bigint;
  readonly size: bigint;
}

const largestCode = 2n ** 62n;

/** A column as a whole number within a known range, where it is one. */
function digitOf({ dialect }: Subject, { column, nulls, min = '', max = '' }: ColumnStatistics): Digit | undefined {
  const name = `t.${dialect.name(column.name)}`;
  const isDate = column.type.kind === 'date';
  if (nulls > 0 || (!isDate && column.type.kind !== 'integer')) return undefined;
  if (![min, max].every((end) => (isDate ? /^\d{4}-\d\d-\d\d$/ : /^-?\d{1,18}$/).test(end))) return undefined;
  const [low = 0n, high = 0n] = [min, max].map((end) => BigInt(isDate ? Date.parse(end) / 86_400_000 : end));
  return { value: isDate ? dialect.dayNumber(name) : name, low, size: high - low + 1n };
}

/** One BIGINT per combination, one to one, and NULL for a row outside the known ranges. */
export function packColumns(
  subject: Subject,
  columns: readonly ColumnStatistics[],
): { code: string; size: bigint } | undefined {
  const digits = columns.map((column) => digitOf(subject, column));
  if (!digits.every((digit) => digit !== undefined)) return undefined;
  const size = digits.reduce((product, digit) => product * digit.size, 1n);
  if (size > largestCode) return undefined;
  const inRange = digits.map(({ value, low, size }) => `${value} between ${low} and ${low + size - 1n}`);
  const code = digits.reduce((sum, { value, low, size }) => {
    const offset = `(cast(${value} as bigint) - (${low}))`;
    return sum ? `(${sum} * ${size} + ${offset})` : offset;
  }, '');
  return { code: `case when ${inRange.join(' and ')} then ${code} end`, size };
}

function withoutNulls(columns: readonly Column[], rows: number, distinct: number): KeyCount {
  return { rows, nullRows: 0, distinct, duplicateRows: rows - distinct, nullsByColumn: columns.map(() => 0) };
}

/**
 * As `countKey`, but faster where the statistics show that the columns fit into one integer. `likelyKey` tries hashes
 * on the others, which is faster for a key and wasted on anything else.
 */
export async function countKeyQuickly(
  subject: Subject,
  columns: readonly ColumnStatistics[],
  likelyKey = false,
): Promise<KeyCount> {
  const { dialect } = subject;
  const plain = columns.map(({ column }) => column);
  const packed = packColumns(subject, columns);
  const inBitmap = packed && dialect.countInBitmap?.('code', packed.size);
  if (likelyKey && !inBitmap && canHash(subject, plain)) {
    const rows = await countIfHashesDiffer(subject, activityOf(plain), plain);
    if (rows !== undefined) return withoutNulls(plain, rows, rows);
  }
  if (packed) {
    const codes = `select ${packed.code} as code from ${rowsOf(subject)} t`;
    const sql = `select count(*), count(code), ${inBitmap ?? 'count(distinct code)'} from (${codes}) p`;
    const [rows = 0, coded, distinct = 0] = await askCounts(subject, activityOf(plain), sql);
    // Rows written since the statistics may lie outside the ranges.
    if (coded === rows) return withoutNulls(plain, rows, distinct);
  }
  return countKey(subject, plain);
}

/** A statement for a person to run: it lists the combinations that repeat or hold a NULL. */
export function keySql(subject: Subject, columns: readonly Column[]): string {
  const { dialect } = subject;
  const values = columns.map(({ name, type }) => dialect.comparable(dialect.name(name), type));
  return [
    `select ${values.join(', ')}, count(*) as row_count`,
    `from ${rowsOf(subject, true)} t`,
    `group by ${values.join(', ')}`,
    `having count(*) > 1${values.map((value) => ` or ${value} is null`).join('')}`,
    'order by row_count desc',
    'limit 100',
  ].join('\n');
}
