import { isKey } from '../../probes/key-count.js';
import { countPairs, fetchDifferences } from '../../probes/pivots.js';
import { formatCount } from '../../wording.js';
import { pairsByChance } from '../evidence.js';
import {
  type ColumnFacts,
  type Columns,
  columnSetOf,
  columnsAt,
  inTableOrder,
  plainColumns,
  positionsIn,
  without,
} from '../survey.js';
import { type ColumnSet, isSubset, positionsOf, setOf } from './column-set.js';
import { visitMinimalHittingSets } from './hitting-sets.js';
import { type KeySearch, manyRows } from './key-search.js';

const mostMinimalKeys = 50_000;
const mostSteps = 5_000_000;
const mostRounds = 400;
const mostMasks = 20_000;

interface Candidate {
  readonly columns: Columns;
  readonly set: ColumnSet;
}

/**
 * Lists every minimal key. A pivot is settled once every way in which two rows that agree on it differ is known:
 * from then on a superset of it that meets all difference sets is a key, with no probe of its own.
 */
export class MinimalKeyList {
  private readonly settled: ColumnSet[] = [];
  /** Pivots that were found to pair too many rows, or to give too many differences. */
  private readonly tooCoarse: ColumnSet[] = [];
  private candidates: Candidate[] = [];
  private readonly pairBudget: number;
  /** The limit that ended the list, if one did. */
  limit: string | undefined;

  constructor(private readonly search: KeySearch) {
    this.pairBudget = Math.max(2_000_000, 4 * search.survey.rows);
  }

  /** The keys proven so far, the narrowest first. */
  get keys(): Columns[] {
    if (this.search.differences.hasTwins) return [];
    const order = (a: Candidate, b: Candidate): number => a.columns.length - b.columns.length || Number(a.set - b.set);
    const proven = this.candidates.filter(({ set }) => this.isSettled(set) && this.search.differences.allMetBy(set));
    return proven.sort(order).map(({ columns }) => columns);
  }

  async complete(): Promise<void> {
    const { search } = this;
    if (search.differences.hasTwins) return;
    // Only a whole-table proof rules out twins, which the pivots' masks cannot tell from a row paired with itself.
    if (this.provenKeys().length === 0 && !(await search.isKey(search.eligible))) return;
    this.settled.push(...this.provenKeys().map(columnSetOf));
    for (let round = 0; round < mostRounds; round++) {
      const whole = this.enumerate();
      const open = this.candidates.filter(({ set }) => !this.isSettled(set));
      if (open.length === 0 || (!whole && round >= 20)) {
        if (!whole)
          this.limit = `The search stops at ${formatCount(mostMinimalKeys)} candidates or ${formatCount(mostSteps)} steps.`;
        return;
      }
      await Promise.all(this.choosePivots(open).map((pivot) => this.probe(pivot)));
    }
    this.limit = `The search stops after ${mostRounds} rounds of probes.`;
  }

  private provenKeys(): Columns[] {
    return this.search.counted.filter(({ count }) => isKey(count)).map(({ columns }) => columns);
  }

  private isSettled(set: ColumnSet): boolean {
    return this.settled.some((pivot) => isSubset(pivot, set));
  }

  /** Finds the minimal sets that no row seen so far refutes, and tells whether those are all of them. */
  private enumerate(): boolean {
    const { search } = this;
    for (let pass = 0; ; pass++) {
      const found: Candidate[] = [];
      let refuted = 0;
      const whole = visitMinimalHittingSets({
        sets: search.differences.list(),
        maxSteps: mostSteps,
        visit: (positions) => {
          const set = setOf(positions);
          const columns = inTableOrder(columnsAt(search.survey, positions));
          if (this.isSettled(set) || search.passesSample(columns)) found.push({ columns, set });
          else refuted++;
          // Starting again with what the sample has taught is cheaper than going on without it.
          return found.length < mostMinimalKeys && refuted < 20 * 1.3 ** pass;
        },
      });
      this.candidates = found;
      if (refuted === 0 || found.length >= mostMinimalKeys || pass >= 30) return whole && refuted === 0;
    }
  }

  /** A few pivots that between them settle many candidates. */
  private choosePivots(open: readonly Candidate[]): Columns[] {
    const pivots: Columns[] = [];
    const batch = this.search.survey.rows < manyRows ? 8 : 1;
    for (let left = open; left.length > 0 && pivots.length < batch; ) {
      const pivot = this.growPivot(left);
      const set = columnSetOf(pivot);
      pivots.push(pivot);
      left = left.filter((candidate) => !isSubset(set, candidate.set));
    }
    return pivots;
  }

  /** Adds the column that keeps the most candidates for the pairs that it sheds, until the pairs are few enough. */
  private growPivot(open: readonly Candidate[]): Columns {
    const { survey } = this.search;
    let pivot: Columns = [];
    let covered = open;
    for (;;) {
      const set = columnSetOf(pivot);
      const excess = Math.log(pairsByChance(survey, pivot) / this.pairBudget);
      const fineEnough = pivot.length > 0 && excess <= 0 && !this.tooCoarse.some((coarse) => isSubset(set, coarse));
      const shares = new Map<ColumnFacts, number>();
      for (const { columns } of covered)
        for (const column of columns) shares.set(column, (shares.get(column) ?? 0) + 1);
      // A column that all of them hold makes the pivot finer for nothing.
      const common = [...shares].filter(([, count]) => count === covered.length).map(([column]) => column);
      if (common.length > pivot.length) {
        pivot = common;
        continue;
      }
      const choices = [...shares].filter(([column]) => !pivot.includes(column));
      if (fineEnough || choices.length === 0) return inTableOrder(pivot);
      const loss = ([column, count]: [ColumnFacts, number]): number =>
        Math.log(covered.length / count) / Math.min(Math.log(column.distinct + 0.01), Math.max(excess, 1));
      const [column] = choices.reduce((best, choice) => (loss(choice) < loss(best) ? choice : best));
      pivot = [...pivot, column];
      covered = covered.filter(({ columns }) => columns.includes(column));
    }
  }

  private async probe(pivot: Columns): Promise<void> {
    const { search } = this;
    const { subject, rows } = search.survey;
    const set = columnSetOf(pivot);
    const others = without(search.eligible, pivot);
    const [key, rest] = [plainColumns(pivot), plainColumns(others)];
    const repeats = await countPairs(subject, key);
    if (repeats.pairs > 0) search.differences.addRefuted(set);
    if (repeats.pairs > 2 * this.pairBudget) {
      this.tooCoarse.push(set);
      await search.fetchCollisions(pivot, 'slice');
      return;
    }
    const masks =
      repeats.pairs === 0 || rest.length === 0
        ? []
        : await fetchDifferences(subject, {
            pivot: key,
            others: rest,
            key: this.provenKeys()[0] ?? search.eligible,
            fewRowsRepeat: repeats.rows < rows / 2,
            limit: mostMasks,
          });
    const positions = positionsIn(others);
    for (const mask of masks)
      if (mask !== 0n) search.differences.add(setOf(positionsOf(mask).map((bit) => positions[bit] as number)));
    (masks.length < mostMasks ? this.settled : this.tooCoarse).push(set);
  }
}
