import { countKeyQuickly, isKey, type KeyCount } from '../../probes/key-count.js';
import { sampleCollisions } from '../../probes/samples.js';
import { slicedTo } from '../../probes/subject.js';
import {
  type Columns,
  columnSetOf,
  columnsAt,
  inTableOrder,
  plainColumns,
  positionsIn,
  type Survey,
  sampleSize,
  without,
} from '../survey.js';
import type { ColumnSet } from './column-set.js';
import { DifferenceSets } from './difference-sets.js';
import { visitMinimalHittingSets } from './hitting-sets.js';
import { RowSample } from './row-sample.js';
import { manyRows, sliceFor } from './slices.js';

/** Orders candidates, the lowest cost first. */
export interface Ranking {
  /** A cost that only grows as columns are added. The search gives up on columns whose floor is beaten already. */
  floor(columns: Columns): number;
  cost(columns: Columns): number;
}

export interface Counted {
  readonly columns: Columns;
  readonly count: KeyCount;
}

const pairsPerRefutation = 16;
const nearMisses = 24;
const stepsPerRanking = 20_000;
/** After this many refuted candidates, the sample is searched greedily, since ranking again and again would not end. */
const rankedRounds = 40;

/** What is known about which of a table's column sets are unique, and the probes that add to it. */
export class KeySearch {
  readonly differences: DifferenceSets;
  readonly eligible: Columns;
  private readonly counts = new Map<ColumnSet, Counted>();
  private readonly uniqueInSample = new Set<ColumnSet>();
  /** Two rows were seen that are equal in every comparable column. */
  sawCopies = false;

  /** `tolerance` is the share of rows that may spoil an evident key. */
  constructor(
    readonly survey: Survey,
    readonly tolerance: number,
  ) {
    this.eligible = survey.columns.filter(({ eligible }) => eligible);
    this.differences = new DifferenceSets(columnSetOf(this.eligible));
  }

  /** Every exact count so far, in the order in which they were made. */
  get counted(): Counted[] {
    return [...this.counts.values()];
  }

  /** Counts exactly, in the engine. */
  async count(columns: Columns): Promise<KeyCount> {
    const set = columnSetOf(columns);
    const { subject, rows } = this.survey;
    const likelyKey =
      rows >= manyRows && !this.differences.hasTwins && this.isUnrefuted(columns) && this.haveRoomFor(columns);
    const count = this.counts.get(set)?.count ?? (await countKeyQuickly(subject, columns, likelyKey));
    this.counts.set(set, { columns, count });
    if (!isKey(count) && columns.every(({ eligible }) => eligible)) this.differences.addRefuted(set);
    return count;
  }

  async isKey(columns: Columns): Promise<boolean> {
    return this.mayBeKey(columns) && isKey(await this.count(columns));
  }

  /** Whether nothing seen so far refutes the columns. It sends no query. */
  mayBeKey(columns: Columns): boolean {
    return this.isUnrefuted(columns) && this.passesSample(columns) && !this.differences.hasTwins;
  }

  /** Whether the columns have no NULL and tell apart every pair of rows learned from so far, twins aside. */
  isUnrefuted(columns: Columns): boolean {
    return columns.every(({ eligible }) => eligible) && this.differences.allMetBy(columnSetOf(columns));
  }

  /** Whether, by the estimates, the columns have enough combinations for `rows` rows. */
  haveRoomFor(columns: Columns, rows: number = this.survey.rows): boolean {
    return columns.reduce((product, { mostDistinct }) => product * mostDistinct, 1) >= rows;
  }

  /** Whether the sample has no two rows that agree on the columns, twins aside. If it has, it learns from them. */
  passesSample(columns: Columns): boolean {
    const set = columnSetOf(columns);
    if (this.uniqueInSample.has(set)) return true;
    const { sample } = this.survey;
    const separable = (difference: ColumnSet): boolean => (difference & this.differences.eligible) !== 0n;
    let found = sample.collisions(positionsIn(columns), pairsPerRefutation);
    if (found.length === pairsPerRefutation && !found.some(separable)) found = sample.collisions(positionsIn(columns));
    this.learn(found);
    if (found.some(separable)) return false;
    this.uniqueInSample.add(set);
    return true;
  }

  /** The best minimal column sets that nothing seen so far refutes, twins aside. It sends no query. */
  bestCandidates(ranking: Ranking, wanted: number, costLimit: number = Number.POSITIVE_INFINITY): Columns[] {
    for (let round = 0; round < rankedRounds; round++) {
      const { best, near } = this.rank(ranking, wanted, costLimit);
      // A set that loses only by its position hides its supersets, which may win, until it is refuted.
      if ([...best, ...near].filter((columns) => !this.passesSample(columns)).length === 0) return best;
    }
    const greedy = this.shrink(ranking, this.eligible);
    return ranking.cost(greedy) < costLimit ? [greedy] : [];
  }

  /** Drops the costliest columns that nothing seen so far needs. */
  private shrink(ranking: Ranking, columns: Columns): Columns {
    let kept = columns;
    for (const column of [...columns].sort((a, b) => ranking.cost([b]) - ranking.cost([a]))) {
      const fewer = without(kept, [column]);
      if (this.differences.allMetBy(columnSetOf(fewer)) && this.passesSample(fewer)) kept = fewer;
    }
    return kept;
  }

  /** Fetches rows that agree on the columns and learns how they differ. A small table has no slice. */
  async fetchCollisions(columns: Columns, reach: 'slice' | 'table'): Promise<ColumnSet[]> {
    const { subject, sample, sampledWhole } = this.survey;
    if (sampledWhole) return this.learn(sample.collisions(positionsIn(columns)));
    const slice = reach === 'slice' ? sliceFor(this.survey, columns) : undefined;
    if (reach === 'slice' && !slice) return [];
    const others = without(this.survey.columns, columns).filter(({ comparable }) => comparable);
    const rows = await sampleCollisions(
      slice ? slicedTo(subject, slice) : subject,
      plainColumns(columns),
      plainColumns(others),
      Math.ceil(sampleSize(others.length) / 2),
    );
    return this.learn(new RowSample(rows, positionsIn([...columns, ...others])).collisions(positionsIn(columns)));
  }

  private learn(differences: ColumnSet[]): ColumnSet[] {
    for (const difference of differences) {
      this.differences.add(difference);
      this.sawCopies ||= difference === 0n;
    }
    return differences;
  }

  private rank(ranking: Ranking, wanted: number, costLimit: number): { best: Columns[]; near: Columns[] } {
    // The columns that tell the most rows apart for their cost go first, so that a good bound is found early.
    const ownCosts = this.survey.columns.map((column) => ranking.floor([column]) / Math.log(column.distinct + 1.01));
    const sets = this.differences.list().map((set) => set.toSorted((a, b) => (ownCosts[a] ?? 0) - (ownCosts[b] ?? 0)));
    const best: { columns: Columns; cost: number }[] = [];
    const bound = (): number => best[wanted - 1]?.cost ?? costLimit;
    const visited: Columns[] = [];
    if (sets.length === 0) return { best: [], near: [] };
    visitMinimalHittingSets({
      sets,
      maxSteps: stepsPerRanking,
      prune: (partial) => ranking.floor(columnsAt(this.survey, partial)) >= bound(),
      visit: (positions) => {
        const columns = inTableOrder(columnsAt(this.survey, positions));
        const cost = ranking.cost(columns);
        visited.push(columns);
        if (cost < bound()) {
          best.push({ columns, cost });
          best.sort((a, b) => a.cost - b.cost).splice(wanted);
        }
        return true;
      },
    });
    const near = visited.filter((columns) => ranking.floor(columns) < bound()).slice(0, nearMisses);
    return { best: best.map(({ columns }) => columns), near };
  }
}
