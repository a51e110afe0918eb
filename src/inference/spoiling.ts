import type { KeyCount } from '../probes/key-count.js';
import { isIdentifier, pairsByChance, spoiledCosts } from './evidence.js';
import type { ColumnSet } from './search/column-set.js';
import type { KeySearch } from './search/key-search.js';
import { type Columns, columnSetOf, positionsIn, without } from './survey.js';

export interface Candidate {
  readonly columns: Columns;
  readonly cost: number;
  /** What rows that spoil it add to its cost. Without this, it can only be a key or be nothing. */
  readonly spoiledCost?: number;
  /** While these columns may be a key, the search finds them or a part of them by itself. */
  readonly onlyIfSpoiled?: boolean;
}

const never = Number.POSITIVE_INFINITY;
/** As multiples of the tolerance: a mere trace, and the most that an evident key survives where it has no true rival. */
const trace = 1 / 20;
const ruin = 5;
/** The least room that a key needs if its repeats may be copies: every row loaded four times. */
const mostCopies = 4;

/** Decides whether a candidate that fails is a broken key, and at what cost. */
export class Spoiling {
  private readonly sampled = new Map<ColumnSet, { conflicts: number; copies: number }>();

  /** `sides` are those of a link table, if this is one. */
  constructor(
    private readonly search: KeySearch,
    private readonly sides: Columns | undefined,
  ) {}

  /** `conflicts` are the duplicate rows that are not whole-row copies. Infinite where this is no broken key. */
  costOf(candidate: Candidate, conflicts: number, nullRows: number): number {
    const { cost, spoiledCost = never } = candidate;
    const { tolerance, survey } = this.search;
    const allowed = tolerance * survey.rows;
    const spoiled = conflicts + nullRows;
    if (tolerance === 0) return never;
    if (spoiledCost === spoiledCosts.evident) {
      // In a tiny table, one faulty row is already a large share.
      if (spoiled <= Math.max(allowed, Math.min(2, survey.rows / 3))) return cost + spoiledCost;
      return spoiled <= ruin * allowed ? cost + spoiledCosts.ruined : never;
    }
    if (spoiled > allowed || !this.isDesigned(candidate, conflicts)) return never;
    return (
      cost + (conflicts <= Math.max(1, trace * allowed) ? spoiledCost : Math.max(spoiledCost, spoiledCosts.likely))
    );
  }

  /** The best that an exact count could still show, going by the sample and the estimates. */
  leastCostOf(candidate: Candidate): number {
    const { search } = this;
    const { columns, spoiledCost } = candidate;
    const { rows, sample } = search.survey;
    if (spoiledCost === undefined || !search.haveRoomFor(columns, rows / (mostCopies + 1))) return never;
    const { conflicts, copies } = this.repeatsInSample(columns);
    const nulls = Math.max(...columns.map((column) => column.nulls));
    const most = search.tolerance * (spoiledCost === spoiledCosts.evident ? ruin : 1);
    const hasRoom = search.haveRoomFor(columns, rows * (1 - most));
    // Copies that lie far apart do not meet in a sample, so an evident key is given the benefit of the doubt.
    const mayBeCopied = copies > 0 || search.sawCopies || spoiledCost === spoiledCosts.evident;
    if (!hasRoom && !(mayBeCopied && conflicts <= most * sample.size)) return never;
    return this.costOf(candidate, conflicts, nulls);
  }

  /** Whether it is worth fetching rows to see how many of the repeats are copies, which are set aside. */
  copiesMatter(candidate: Candidate, { duplicateRows, nullRows }: KeyCount): boolean {
    const { survey } = this.search;
    // Only the rest of a row can show that it is a copy.
    const hasRest = without(survey.columns, candidate.columns).some(
      ({ comparable, distinct }) => comparable && distinct > 1,
    );
    const wouldGain = this.costOf(candidate, 0, nullRows) < this.costOf(candidate, duplicateRows, nullRows);
    const isLikeKey = candidate.columns.length > 1 || candidate.columns.some(isIdentifier);
    return wouldGain && ((hasRest && isLikeKey) || candidate.spoiledCost === spoiledCosts.evident);
  }

  private repeatsInSample(columns: Columns): { conflicts: number; copies: number } {
    const set = columnSetOf(columns);
    let repeats = this.sampled.get(set);
    if (!repeats) {
      const differences = this.search.survey.sample.collisions(positionsIn(columns));
      const copies = differences.filter((difference) => difference === 0n).length;
      repeats = { conflicts: differences.length - copies, copies };
      this.sampled.set(set, repeats);
    }
    return repeats;
  }

  /** Columns that repeat about as often as chance has it were never a key, unless the names say that they were. */
  private isDesigned({ columns }: Candidate, repeats: number): boolean {
    if (columns.length === 1 || (this.sides && columnSetOf(columns) === columnSetOf(this.sides))) return true;
    return pairsByChance(this.search.survey, columns) >= (columns.some(isIdentifier) ? 10 : 100) * (repeats + 1);
  }
}
