import { remembered } from '../../remembered.js';
import type { ColumnFacts } from '../survey.js';

const valuesTried = 200;

export function isNumeric({ column: { type } }: ColumnFacts): boolean {
  return type.kind === 'integer' || type.kind === 'decimal' || type.kind === 'float';
}

/** Numbers, whatever type holds them: they fit into one another by accident, as other text does not. */
export function holdsNumbers(facts: ColumnFacts): boolean {
  return isNumeric(facts) || (/^[1-9]?\d{1,15}$/.test(facts.min ?? '') && /^\d{1,16}$/.test(facts.max ?? ''));
}

export function sameFamily(left: ColumnFacts, right: ColumnFacts): boolean {
  return left.column.type.kind === right.column.type.kind || (isNumeric(left) && isNumeric(right));
}

/** A file's column is text as soon as one value is no number, and still links to a column of numbers. */
export function mayCompare(left: ColumnFacts, right: ColumnFacts): boolean {
  if (sameFamily(left, right)) return true;
  const kinds = [left, right].map(({ column }) => column.type.kind).sort();
  const isWhole = [left, right].every(({ column }) => !column.type.scale);
  return isWhole && /^(integer,text|decimal,text|text,uuid|date,text|date,timestamp)$/.test(kinds.join());
}

function spell(facts: ColumnFacts, value: string): string {
  const { kind } = facts.column.type;
  if (kind === 'integer') return value;
  if (kind === 'float') return String(Number(value));
  return kind === 'decimal' ? value.replace(/\.0+$/, '') : value.replace(/ 00:00:00(\.0+)?$/, '');
}

const sampledSet = remembered((facts: ColumnFacts) => new Set(facts.values.map((value) => spell(facts, value))));

/** An even spread of the sample. */
const triedValues = remembered((facts: ColumnFacts) => {
  const known = facts.values.length > 0 ? facts.values : [facts.min ?? '', facts.max ?? ''];
  const step = Math.ceil(known.length / valuesTried);
  return known.filter((_, index) => index % step === 0).map((value) => spell(facts, value));
});

const shapeOf = (value: string): string =>
  value
    .replace(/\d/g, '9')
    .replace(/\p{Lu}/gu, 'A')
    .replace(/\p{Ll}/gu, 'a')
    .replace(/(.)\1+/g, '$1');

/** Whether a value may be one of the key's: exactly where all of them were sampled, else going by range and shape. */
const membership = remembered((key: ColumnFacts): ((value: string) => boolean) => {
  if (key.distinctIsExact && key.values.length === key.distinct) {
    const all = sampledSet(key);
    return (value) => all.has(value);
  }
  const { min = '', max = '' } = key;
  const [low, high] = [Number(min), Number(max)];
  if (isNumeric(key)) return (value) => Number(value) >= low && Number(value) <= high;
  if (key.column.type.kind !== 'text') return () => true;
  const sampled = sampledSet(key);
  const shapes = new Set([min, max, ...key.values.slice(0, 500)].map(shapeOf));
  // Random codes have too many shapes for a sample to list.
  return (value) =>
    sampled.has(value) || (value >= min && value <= max && (shapes.size > 50 || shapes.has(shapeOf(value))));
});

/** The share of the column's sampled values that may be among the key's. */
export function sampledFit(column: ColumnFacts, key: ColumnFacts): number {
  const mayBeMember = membership(key);
  const tried = triedValues(column);
  let [fitting, missing] = [0, 0];
  for (const value of tried) {
    if (mayBeMember(value)) fitting++;
    else if (++missing >= 12 && fitting === 0) return 0;
  }
  return fitting / tried.length;
}

/** Whether two large tables' samples share the values that they would if the column drew from the key. */
export function samplesOverlap(column: ColumnFacts, key: ColumnFacts): boolean {
  const expected = (column.values.length * key.values.length) / key.distinct;
  const sampled = sampledSet(key);
  return expected < 8 || column.values.some((value) => sampled.has(spell(column, value)));
}

/** Whether it would be a marvel for the column's values to be among the key's, were there no link. */
export function fitIsTelling(column: ColumnFacts, key: ColumnFacts, mayRunAlike: boolean): boolean {
  if (!holdsNumbers(key)) {
    const length = Math.max(0, ...column.values.slice(0, 20).map((value) => value.length));
    return column.distinct >= 2 && (length >= 2 || column.distinct >= 5) && samplesOverlap(column, key);
  }
  const [low, high, from, to] = [key.min, key.max, column.min, column.max].map(Number) as [
    number,
    number,
    number,
    number,
  ];
  const [coverage, reach] = [column.distinct / key.distinct, (to - from + 1) / (high - low + 1)];
  // Ids with gaps, or far from zero, are hard to hit by chance.
  const density = key.distinct / (high - Math.min(low, 1) + 1);
  const isMarvel = column.distinct * -Math.log(density) >= 12 && column.distinct >= 3;
  if (isMarvel && density < 0.05 && from >= 1000 && samplesOverlap(column, key) && (!mayRunAlike || coverage < 0.9))
    return true;
  if (mayRunAlike) return false;
  if (isMarvel && coverage >= 0.2 && reach >= 0.5 && density < 0.7) return true;
  // Any small number fits among 1 to n. Only using nearly all of a long run, up to its very end, says something.
  const least = column.name.marker ? 25 : 100;
  return key.distinct >= least && coverage >= 0.6 && reach >= 0.98 && to <= high;
}
