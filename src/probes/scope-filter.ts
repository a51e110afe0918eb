import type { Row } from '../connectors/connection.js';
import { anyPartition } from '../connectors/remote/any-partition.js';
import type { Dialect } from '../dialects/dialect.js';
import { groupBy, type ScopeColumn } from './scope-timeline.js';

export interface PartitionLayout {
  readonly dialect: Dialect;
  readonly all: readonly Row[];
  /** The columns by which partitions are chosen, coarsest first. */
  readonly leading: readonly ScopeColumn[];
  readonly trailing: readonly ScopeColumn[];
  /** A partition of the newest date, which may still be gaining hours or regions. */
  readonly newest?: Row;
}

/** More values than this are written as ranges. */
const longestList = 31;

const either = (terms: readonly string[]): string => (terms.length === 1 ? terms.join() : `(${terms.join(' or ')})`);
const both = (terms: readonly string[]): string => (terms.length === 1 ? terms.join() : `(${terms.join(' and ')})`);

/** Whether a listed value, written as a constant, is sure to equal the stored one. */
function isListable({ type }: ScopeColumn): boolean {
  return ['text', 'integer', 'date', 'timestamp'].includes(type.kind);
}

/** A condition that picks the chosen partitions and no other that is listed, on bare columns so that it prunes. */
export function partitionFilter(chosen: readonly Row[], layout: PartitionLayout): string {
  const { dialect, all, leading, trailing, newest } = layout;
  const [column, ...finer] = leading;
  if (!column) return both(trailing.filter(isListable).map((other) => isAmong(other, chosen, all, dialect)));
  if (chosen.length === 0 || !isListable(column)) return anyPartition(column, dialect);

  const valueIn = (row: Row): string | null | undefined => row[column.position];
  const existing = groupBy(all, valueIn);
  const hasParts = finer.length > 0 || trailing.some(isListable);
  const whole: Row[][] = [];
  const partial: string[] = [];
  for (const [value, rows] of groupBy(chosen, valueIn)) {
    const siblings = existing.get(value) ?? [];
    const isNewest = newest !== undefined && value === valueIn(newest);
    if (hasParts && (isNewest || rows.length < siblings.length)) {
      const within = { ...layout, all: siblings, leading: finer, newest: isNewest ? newest : undefined };
      partial.push(both([isAmong(column, rows, all, dialect), partitionFilter(rows, within)]));
    } else {
      whole.push(rows);
    }
  }
  return either([...(whole.length > 0 ? [isAmong(column, whole.flat(), all, dialect)] : []), ...partial]);
}

function isAmong(column: ScopeColumn, chosen: readonly Row[], all: readonly Row[], dialect: Dialect): string {
  const { type, position, period } = column;
  const name = dialect.name(column.name);
  const literal = (value: string): string => dialect.literal(value, type);
  const wanted = new Set(chosen.map((row) => row[position]));
  const runs = adjacentRuns(column, wanted, all);
  const isRange = (run: readonly string[]): boolean => Boolean(period) || (wanted.size > longestList && run.length > 2);

  const terms = runs.filter(isRange).map((run) => {
    const [from = '', to = ''] = [run[0], run.at(-1)];
    return period
      ? `(${name} >= ${literal(periodStart(from, 0, column))} and ${name} < ${literal(periodStart(to, 1, column))})`
      : `${name} between ${literal(from)} and ${literal(to)}`;
  });
  const listed = runs.filter((run) => !isRange(run)).flat();
  if (wanted.has(null)) {
    terms.push(`${name} is null`);
    if (dialect.nullPartition && type.kind === 'text') listed.push(dialect.nullPartition(type));
  }
  const values = listed.map(literal).join(', ');
  if (listed.length > 0) terms.unshift(listed.length === 1 ? `${name} = ${values}` : `${name} in (${values})`);
  return either(terms);
}

/**
 * The wanted values in the engine's order, cut wherever another value lies between two. They are also cut where the
 * first character changes, or a range that ends at `9999-12-31` or `unknown` would take in tomorrow's partition.
 */
function adjacentRuns({ type, position }: ScopeColumn, wanted: ReadonlySet<unknown>, all: readonly Row[]): string[][] {
  const values = [...new Set(all.flatMap((row) => row[position] ?? []))];
  const isNumber = type.kind === 'integer' && values.every((value) => /^-?\d+$/.test(value));
  values.sort((a, b) => (isNumber ? Number(BigInt(a) - BigInt(b)) : Buffer.compare(Buffer.from(a), Buffer.from(b))));
  const runs: string[][] = [];
  for (const [index, value] of values.entries()) {
    if (!wanted.has(value)) continue;
    const previous = values[index - 1];
    if (previous !== undefined && wanted.has(previous) && previous[0] === value[0]) runs.at(-1)?.push(value);
    else runs.push([value]);
  }
  return runs;
}

/** The start of the period that lies `later` periods after the listed one. Iceberg cuts periods in UTC. */
function periodStart(listed: string, later: number, { period, type }: ScopeColumn): string {
  const time = new Date(`${listed.slice(0, 10)}T${listed.slice(11, 19) || '00:00:00'}Z`);
  if (period === 'hour') time.setUTCHours(time.getUTCHours() + later);
  else if (period === 'day') time.setUTCDate(time.getUTCDate() + later);
  else time.setUTCMonth(time.getUTCMonth() + later * (period === 'year' ? 12 : 1));
  const [date = '', clock = ''] = time.toISOString().replace(/^\+0*/, '').split(/[T.]/);
  return type.kind === 'date' ? date : `${date} ${clock}${type.zoned ? '+00:00' : ''}`;
}
