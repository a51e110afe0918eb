import { canHash } from '../../probes/hashes.js';
import { isKey } from '../../probes/key-count.js';
import { type Pairing, type Pivot, RowPairer } from '../../probes/pivots.js';
import { type Subject, slicedTo } from '../../probes/subject.js';
import { formatCount } from '../../wording.js';
import { pairsByChance } from '../evidence.js';
import { type Columns, columnSetOf, columnsAt, inTableOrder, plainColumns, positionsIn } from '../survey.js';
import { type ColumnSet, isSubset, positionsOf, setOf } from './column-set.js';
import { visitMinimalHittingSets } from './hitting-sets.js';
import type { KeySearch } from './key-search.js';
import { type Candidate, PivotPlanner } from './pivot-plan.js';
import { manyRows, sliceColumnOf, sliceFor, sliceShare } from './slices.js';

const mostMinimalKeys = 50_000;
const mostSteps = 5_000_000;
const mostRounds = 400;
const mostSliceRounds = 12;
const mostMasks = 20_000;
/** More at once take more memory, and are chosen with less knowledge. */
const pivotsAtOnce = { small: 8, hashed: 3, sliced: 2 };
/** A candidate is tried on a slice first where chance would put this many of its pairs there. */
const pairsThatRefute = 10;

/**
 * Lists every minimal key. A pivot is settled once every way in which two rows that agree on it differ is known:
 * from then on a superset of it that meets all difference sets is a key, with no probe of its own.
 */
export class MinimalKeyList {
  private readonly settled: ColumnSet[] = [];
  /** Pivots that a slice has no more to say about. */
  private readonly sliced: ColumnSet[] = [];
  private candidates: Candidate[] = [];
  /** Hashes make a fine pivot so cheap that many of them beat a few coarse ones. */
  private readonly isHashed: boolean;
  private readonly planner: PivotPlanner;
  private readonly slicePlanner: PivotPlanner;
  /** The limit that ended the list, if one did. */
  limit: string | undefined;

  constructor(private readonly search: KeySearch) {
    this.isHashed = canHash(search.survey.subject, plainColumns(search.eligible));
    this.planner = new PivotPlanner(search.survey, this.isHashed);
    this.slicePlanner = new PivotPlanner(search.survey, this.isHashed, sliceShare);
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
      const doubtful = this.isHashed && whole && round < mostSliceRounds ? this.doubtfulAmong(open) : [];
      await (doubtful.length > 0 ? this.probeSlices(doubtful) : this.probe(open));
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

  /** Candidates that chance would not spare in a slice, and that no slice has been asked about. */
  private doubtfulAmong(open: readonly Candidate[]): Candidate[] {
    const { survey } = this.search;
    return open.filter(
      ({ columns, set }) =>
        sliceColumnOf(survey, columns) &&
        pairsByChance(survey, columns) * sliceShare >= pairsThatRefute &&
        !this.sliced.some((pivot) => isSubset(pivot, set)),
    );
  }

  /** Proves nothing, but refutes most false candidates cheaply, so that whole probes are chosen for the true ones. */
  private async probeSlices(doubtful: readonly Candidate[]): Promise<void> {
    const { survey } = this.search;
    const probes = this.slicePlanner.cover(doubtful, pivotsAtOnce.sliced).map(async (pivot) => {
      const slice = sliceFor(survey, pivot);
      const whole = slice ? await this.pair(slicedTo(survey.subject, slice), [pivot], this.slicePlanner) : [pivot];
      const needsFinerPivot = whole.length === 0 && !this.search.isUnrefuted(pivot);
      if (!needsFinerPivot) this.sliced.push(columnSetOf(pivot));
    });
    await Promise.all(probes);
  }

  private async probe(open: readonly Candidate[]): Promise<void> {
    const { search } = this;
    const { subject, rows } = search.survey;
    const atOnce = rows < manyRows ? pivotsAtOnce.small : this.isHashed ? pivotsAtOnce.hashed : 1;
    const pivots = this.planner.cover(open, atOnce);
    const whole = await this.pair(subject, pivots, this.planner);
    this.settled.push(...whole.map(columnSetOf));
    // No finer pivot can stand in for one that is a candidate itself.
    for (const pivot of pivots.filter((one) => !whole.includes(one) && search.isUnrefuted(one))) {
      await search.fetchCollisions(pivot, 'slice');
      if (await search.isKey(pivot)) this.settled.push(columnSetOf(pivot));
    }
  }

  /** Learns how rows that agree on a pivot differ. Returns the pivots for which it learned every way. */
  private async pair(subject: Subject, pivots: readonly Columns[], planner: PivotPlanner): Promise<Columns[]> {
    const { eligible, differences, survey } = this.search;
    const key = this.provenKeys()[0] ?? eligible;
    const pairer = new RowPairer(subject, { columns: plainColumns(eligible), key, rows: survey.rows, mostMasks });
    const limited = pivots.map((pivot) => ({ columns: plainColumns(pivot), mostPairs: planner.pairLimit(pivot) }));
    const pairings = await pairer.pair(limited);
    const positions = positionsIn(eligible);
    return pivots.filter((pivot, index) => {
      const { pairs, masks } = pairings[index] as Pairing;
      for (const mask of masks)
        if (mask !== 0n) differences.add(setOf(positionsOf(mask).map((bit) => positions[bit] as number)));
      const isWhole = pairs <= (limited[index] as Pivot).mostPairs && masks.length < mostMasks;
      if (!isWhole) planner.recordTooCoarse(pivot, pairs);
      return isWhole;
    });
  }
}
