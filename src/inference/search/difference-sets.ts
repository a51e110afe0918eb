import { type ColumnSet, positionsOf } from './column-set.js';

interface Entry {
  readonly set: ColumnSet;
  readonly positions: readonly number[];
  /** The set folded into 32 bits: a subset's bits are among its superset's, and testing that allocates nothing. */
  readonly folded: number;
}

/** The columns in which pairs of rows were seen to differ. A key has a column in each such set. */
export class DifferenceSets {
  private minimal: Entry[] = [];
  private readonly unsorted = new Set<ColumnSet>();
  /** Two rows agree in every eligible column, so no key exists. That pair is set aside. */
  hasTwins = false;

  /** `eligible` holds the columns that may be part of a key. */
  constructor(readonly eligible: ColumnSet) {
    this.add(eligible);
  }

  add(difference: ColumnSet): void {
    const set = difference & this.eligible;
    if (set === 0n) this.hasTwins = true;
    else this.unsorted.add(set);
  }

  /** Records that `columns` repeat, where the rows that show it were not fetched. */
  addRefuted(columns: ColumnSet): void {
    this.add(this.eligible & ~columns);
  }

  allMetBy(columns: ColumnSet): boolean {
    return this.entries().every(({ set }) => (set & columns) !== 0n);
  }

  /** The sets that hold no other, the smallest first. */
  list(): (readonly number[])[] {
    return this.entries().map(({ positions }) => positions);
  }

  private entries(): readonly Entry[] {
    if (this.unsorted.size === 0) return this.minimal;
    const added = [...this.unsorted].map((set) => {
      const positions = positionsOf(set);
      return { set, positions, folded: positions.reduce((bits, position) => bits | (1 << (position & 31)), 0) };
    });
    this.unsorted.clear();
    const kept: Entry[] = [];
    for (const entry of [...this.minimal, ...added].sort((a, b) => a.positions.length - b.positions.length)) {
      const holdsAnother = kept.some(({ set, folded }) => (folded & ~entry.folded) === 0 && (set & entry.set) === set);
      if (!holdsAnother) kept.push(entry);
    }
    this.minimal = kept;
    return kept;
  }
}
