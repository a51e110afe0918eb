import type { Row } from '../../probes/subject.js';
import { type ColumnSet, setOf } from './column-set.js';

interface CodedColumn {
  /** Per row, the index of its value, or -1 for NULL. */
  readonly codes: Int32Array;
  readonly values: readonly string[];
}

function encode(rows: readonly Row[], slot: number): CodedColumn {
  const indexes = new Map<string, number>();
  const codes = new Int32Array(rows.length);
  rows.forEach((row, at) => {
    const value = row[slot] ?? null;
    let code = value === null ? -1 : indexes.get(value);
    if (code === undefined) {
      code = indexes.size;
      indexes.set(value as string, code);
    }
    codes[at] = code;
  });
  return { codes, values: [...indexes.keys()] };
}

/** A few thousand rows. They can refute a key, never prove one. */
export class RowSample {
  readonly size: number;
  private readonly columns: ReadonlyMap<number, CodedColumn>;
  private readonly slots: Int32Array;

  /** `positions` tells which of the table's columns each value of a row belongs to. */
  constructor(rows: readonly Row[], positions: readonly number[]) {
    this.size = rows.length;
    this.columns = new Map(positions.map((position, slot) => [position, encode(rows, slot)]));
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * rows.length + 2)));
  }

  /** The distinct values of a column, without NULL. */
  valuesOf(position: number): readonly string[] {
    return this.columns.get(position)?.values ?? [];
  }

  /** The distinct NULL-free combinations of some columns, each as one text. */
  combinationsOf(positions: readonly number[]): Set<string> {
    const columns = positions.map((position) => this.columns.get(position) as CodedColumn);
    const combinations = new Set<string>();
    for (let row = 0; row < this.size; row++) {
      const values = columns.map(({ codes, values }) => values[codes[row] as number]);
      if (!values.includes(undefined)) combinations.add(values.join('\0'));
    }
    return combinations;
  }

  /** For rows that repeat an earlier row's NULL-free values in `positions`: the columns in which the two differ. */
  collisions(positions: readonly number[], limit: number = this.size): ColumnSet[] {
    const columns = positions.map((position) => (this.columns.get(position) as CodedColumn).codes);
    const slots = this.slots.fill(-1);
    const mask = slots.length - 1;
    const agree = (left: number, right: number): boolean => columns.every((codes) => codes[left] === codes[right]);
    const found: ColumnSet[] = [];
    for (let row = 0; row < this.size && found.length < limit; row++) {
      let hash = 0;
      let hasNull = false;
      for (const codes of columns) {
        const code = codes[row] as number;
        hasNull ||= code < 0;
        hash = Math.imul(hash ^ (hash >>> 15) ^ code, 0x9e3779b1);
      }
      if (hasNull) continue;
      let slot = (hash ^ (hash >>> 16)) & mask;
      while (slots[slot] !== -1 && !agree(slots[slot] as number, row)) slot = (slot + 1) & mask;
      if (slots[slot] !== -1) found.push(this.difference(slots[slot] as number, row));
      slots[slot] = row;
    }
    return found;
  }

  private difference(left: number, right: number): ColumnSet {
    const differing: number[] = [];
    for (const [position, { codes }] of this.columns) if (codes[left] !== codes[right]) differing.push(position);
    return setOf(differing);
  }
}
