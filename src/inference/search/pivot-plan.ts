import { pairsByChance } from '../evidence.js';
import { type ColumnFacts, type Columns, columnSetOf, inTableOrder, type Survey } from '../survey.js';
import { type ColumnSet, isSubset } from './column-set.js';

export interface Candidate {
  readonly columns: Columns;
  readonly set: ColumnSet;
}

/**
 * As multiples of scanning a row by hash: to send a query, to scan and group a row by its values, to hold a row for the
 * join, and to compare a pair.
 */
const costs = { query: 200_000, unhashedRow: 25, repeatingRow: 25, pair: 2 };

/** How many of the candidates hold each column. */
function sharesOf(candidates: readonly Candidate[]): Map<ColumnFacts, number> {
  const shares = new Map<ColumnFacts, number>();
  for (const { columns } of candidates) for (const column of columns) shares.set(column, (shares.get(column) ?? 0) + 1);
  return shares;
}

/** Chooses the pivots that settle the most candidates for their cost. It sends no query. */
export class PivotPlanner {
  private readonly measured: { set: ColumnSet; pairs: number }[] = [];
  /** Pivots that were found to pair too many rows, or to give too many differences. */
  private readonly tooCoarse: ColumnSet[] = [];
  private readonly mostPairs: number;
  private readonly scanCost: number;

  /** `share` is the part of the table that a probe reads. */
  constructor(
    private readonly survey: Survey,
    isHashed: boolean,
    private readonly share = 1,
  ) {
    this.mostPairs = Math.max(2_000_000, 4 * survey.rows * share);
    this.scanCost = costs.query + survey.rows * (isHashed ? 1 : costs.unhashedRow);
  }

  /** Up to `most` pivots. */
  cover(candidates: readonly Candidate[], most: number): Columns[] {
    const pivots: Columns[] = [];
    for (let left = candidates; left.length > 0 && pivots.length < most; ) {
      const pivot = this.growPivot(left);
      const set = columnSetOf(pivot);
      pivots.push(pivot);
      left = left.filter((candidate) => !isSubset(set, candidate.set));
    }
    return pivots;
  }

  /** Past this many pairs the pivot is not what it was chosen as, and finer ones are cheaper. */
  pairLimit(pivot: Columns): number {
    const affordable = Math.max(4 * this.expectedPairs(pivot), this.fewPairs);
    return Math.ceil(Math.min(2 * this.mostPairs, affordable));
  }

  recordTooCoarse(pivot: Columns, pairs: number): void {
    const set = columnSetOf(pivot);
    const isAffordable = pairs > this.pairLimit(pivot) && pairs <= this.mostPairs;
    this.measured.push({ set, pairs });
    if (!isAffordable) this.tooCoarse.push(set);
  }

  /** So many pairs cost about as much as the scans that find them. */
  private get fewPairs(): number {
    return this.scanCost / costs.repeatingRow;
  }

  /** What chance gives, unless a part of the pivot was seen to repeat more than that. */
  private expectedPairs(pivot: Columns): number {
    const set = columnSetOf(pivot);
    const fromParts = this.measured
      .filter((part) => isSubset(part.set, set))
      .map((part) =>
        pivot.reduce(
          (pairs, column) => (isSubset(columnSetOf([column]), part.set) ? pairs : pairs / Math.max(1, column.distinct)),
          part.pairs,
        ),
      );
    return Math.max(pairsByChance(this.survey, pivot) * this.share, ...fromParts);
  }

  private costOf(pairs: number): number {
    const rows = this.survey.rows * this.share;
    const repeatingRows = rows * (1 - Math.exp((-2 * pairs) / rows));
    return this.scanCost + costs.repeatingRow * repeatingRows + costs.pair * pairs;
  }

  /** Adds the column that keeps the most candidates for the pairs that it sheds, and returns the cheapest stage. */
  private growPivot(candidates: readonly Candidate[]): Columns {
    let best: { pivot: Columns; cost: number } | undefined;
    for (let covered = candidates; ; ) {
      const shares = sharesOf(covered);
      // A column that all of them hold makes the pivot finer for nothing.
      const pivot = inTableOrder([...shares.keys()].filter((column) => shares.get(column) === covered.length));
      const set = columnSetOf(pivot);
      const pairs = this.expectedPairs(pivot);
      const cost = this.costOf(pairs) / covered.length;
      const isFit =
        pivot.length > 0 && pairs <= this.mostPairs && !this.tooCoarse.some((coarse) => isSubset(set, coarse));
      if (isFit && (!best || cost < best.cost)) best = { pivot, cost };
      const choices = [...shares].filter(([column]) => !pivot.includes(column));
      const finerCannotWin = best !== undefined && this.scanCost / (covered.length - 1) >= best.cost;
      if (choices.length === 0 || finerCannotWin) return best?.pivot ?? pivot;
      const excess = Math.max(1, Math.log(pairs / this.fewPairs));
      const loss = ([column, count]: [ColumnFacts, number]): number =>
        Math.log(covered.length / count) / Math.min(Math.log(column.distinct + 0.01), excess);
      const [column] = choices.reduce((least, choice) => (loss(choice) < loss(least) ? choice : least));
      covered = covered.filter(({ columns }) => columns.includes(column));
    }
  }
}
