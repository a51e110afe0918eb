import { listSome } from './column-names.js';
import { type Doubt, readingsFor } from './readings.js';
import type { SampledColumn } from './text-source.js';

/** Why a column that looks like numbers or times is text. Notes name columns and rows, never values. */
export type TextReason = Doubt | 'loss' | { readonly oddRow: number };

const explanations: Readonly<Record<Doubt | 'loss', string>> = {
  'day-or-month':
    "the dates could be day-first or month-first. Settle it with the column's `format` in the spec, such as d/M/yyyy",
  comma:
    'the comma could mark decimals or thousands. Save the numbers without thousands marks and with a decimal point',
  point: 'the point could mark decimals or thousands. Save the numbers without thousands marks',
  loss: 'a type would merge two spellings of one value, or would not hold every value',
};

/** The first row of the one odd value, such as `n/a` or a unit, in a column that would otherwise have a type. */
export function findOddRow({ sample }: SampledColumn): number | undefined {
  const values = [...new Set(sample)].filter((value) => value !== null);
  let odd: string | undefined;
  for (const value of values) {
    if (readingsFor([value]).length > 0) continue;
    // Leading zeros are meant.
    if (odd !== undefined || /^\d+$/.test(value)) return undefined;
    odd = value;
  }
  const others = values.filter((value) => value !== odd);
  return odd !== undefined && others.length > 1 && readingsFor(others).length > 0 ? sample.indexOf(odd) + 1 : undefined;
}

export function typingNotes(reasons: ReadonlyMap<string, TextReason>): string[] {
  const alike = new Map<string, string[]>();
  for (const [name, reason] of reasons) {
    const isOdd = typeof reason === 'object';
    const why = isOdd
      ? 'one value, such as a unit or a placeholder, is not spelled like the others'
      : explanations[reason];
    alike.set(why, [...(alike.get(why) ?? []), isOdd ? `${name} (row ${reason.oddRow})` : name]);
  }
  return [...alike].map(([why, names]) => `${listSome(names)} ${names.length > 1 ? 'stay' : 'stays'} text: ${why}.`);
}
