import type { PartitionColumn, Row } from '../connectors/connection.js';
import type { ColumnType } from '../dialects/column-type.js';
import { findTimeFormat, readTime } from '../time-format.js';

export interface ScopeColumn extends PartitionColumn {
  readonly type: ColumnType;
  /** Its place in a row of the partition list. */
  readonly position: number;
}

/** The order in which a table's partitions follow each other. */
export interface Timeline {
  /** A `sequence` has an order but no dates, as batch numbers do. */
  readonly kind: 'dates' | 'sequence';
  readonly columns: readonly ScopeColumn[];
  /** The partitions of each date, oldest first. Those with no date, such as NULL, are in none. */
  readonly steps: readonly (readonly Row[])[];
  label(partition: Row): string;
}

/** One way to read a place in time from some of the partition columns. */
interface Reading {
  readonly kind: Timeline['kind'];
  readonly columns: readonly ScopeColumn[];
  placeOf(text: string): number | undefined;
}

const dayMs = 86_400_000;

export function groupBy<Key, Item>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

function spelledTime(text: string, isMonth: boolean): number | undefined {
  // Tables of validity periods keep their current rows under a far date, such as 3000-12-31 or 4712-12-31.
  const padded = text.replace(/^[3-9]\d{3}(?=\D?12\D?31$)/, '9999').replace(/(?<!\d)\d(?!\d)/g, '0$&');
  // Whatever follows a whole date, such as an hour or a zone, does not change the date.
  const value = /^\d{4}-\d\d-\d\d(?=[ T_]\d)|^\d{8}(?=[ T_-]\d)/.exec(padded)?.[0] ?? padded;
  const format = findTimeFormat([value]);
  return format && (format.grain === 'month') === isMonth ? readTime(value, format) : undefined;
}

const readDay = (text: string): number | undefined => spelledTime(text, false);
const readMonth = (text: string): number | undefined => spelledTime(text, true);

/** 31-01-2021 or 01/31/2021, where the values leave only one of the two readings. */
function yearLastReadings(column: ScopeColumn, all: readonly Row[]): Reading[] {
  const yearLast = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})$/;
  const values = all.map((row) => row[column.position] ?? '').filter((value) => yearLast.test(value));
  const readers = ['$3-$2-$1', '$3-$1-$2']
    .map((order) => (text: string) => readDay(text.replace(yearLast, order)))
    .filter((read) => values.every((value) => read(value) !== undefined));
  return readers.length === 1 ? readers.map((placeOf) => ({ kind: 'dates', columns: [column], placeOf })) : [];
}

/** Load numbers, years, weeks and quarters: 17, batch_17, 2021-W05. */
function sequenceNumber(text: string): number | undefined {
  const [, year = 0, number] = /^\D*(?:(\d{4})\D+)?(\d+)$/.exec(text) ?? [];
  return number === undefined ? undefined : Number(year) * 1e9 + Number(number);
}

/** Finer readings come first, so that `month=202101/dt=20210105` is read by its days. */
function readings(columns: readonly ScopeColumn[], all: readonly Row[]): Reading[] {
  const usable = columns.filter(({ type }) => ['text', 'integer', 'date', 'timestamp'].includes(type.kind));
  const named = (words: string): ScopeColumn | undefined =>
    usable.find(({ name }) => new RegExp(`(^|_)(${words})(_|$)`, 'i').test(name));
  const [year, month, day] = ['\\w*year|yr|yyyy|y|年', '\\w*month|mon|mth|mm|m|月', '\\w*day|dd|d|日'].map(named);
  const dates = (placeOf: Reading['placeOf'], ...parts: (ScopeColumn | undefined)[]): Reading[] =>
    parts.every((part) => part !== undefined) ? [{ kind: 'dates', columns: parts, placeOf }] : [];
  const readMonthAndDay = (text: string): number | undefined => readDay(text.replace(/^(\d{4})(\d\d)-/, '$1-$2-'));
  return [
    ...usable.flatMap((column) => [...dates(readDay, column), ...yearLastReadings(column, all)]),
    ...dates(readDay, year, month, day),
    ...dates(readMonthAndDay, month, day),
    ...usable.flatMap((column) => dates(readMonth, column)),
    ...dates(readMonth, year, month),
    ...(year ? [year] : usable).map(
      (column): Reading => ({ kind: 'sequence', columns: [column], placeOf: sequenceNumber }),
    ),
  ];
}

/** A reading holds where it fits at least half of the values, so that a stray `dt=tmp` does not undo it. */
export function findTimeline(columns: readonly ScopeColumn[], all: readonly Row[]): Timeline | undefined {
  for (const { kind, columns: used, placeOf } of readings(columns, all)) {
    const label = (row: Row): string => used.map(({ position }) => row[position]).join('-');
    const filled = all.filter((row) => used.every(({ position }) => row[position] !== null));
    const groups = [...groupBy(filled, label)];
    const placed = groups
      .map(([text, rows]) => ({ text, rows, place: placeOf(text) ?? Number.NaN }))
      .filter(({ place }) => !Number.isNaN(place))
      .sort((a, b) => a.place - b.place || (a.text < b.text ? -1 : 1));
    if (placed.length === 0 || placed.length * 2 < groups.length) continue;
    const steps = groupBy(placed, ({ place }) => (kind === 'dates' ? Math.floor(place / dayMs) : place));
    return {
      kind,
      columns: used,
      steps: [...steps.values()].map((step) => step.flatMap(({ rows }) => rows)),
      label: (row) => (used[0]?.period && used[0].period !== 'hour' ? label(row).slice(0, 10) : label(row)),
    };
  }
  return undefined;
}
