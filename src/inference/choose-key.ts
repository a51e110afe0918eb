import { isKey, type KeyCount } from '../probes/key-count.js';
import { accidentOf, isIdentifier, pairsByChance, spoiledCosts } from './evidence.js';
import { findEvidentKeys, leadingPrefixes, linkSides } from './evident-keys.js';
import type { ColumnSet } from './search/column-set.js';
import { growKey } from './search/grow-key.js';
import type { Counted, KeySearch, Ranking } from './search/key-search.js';
import { type Columns, columnSetOf, positionsIn, without } from './survey.js';

interface Candidate {
  readonly columns: Columns;
  readonly cost: number;
  /** What rows that spoil it add to its cost. Without this, it can only be a key or be nothing. */
  readonly spoiledCost?: number;
}

/** After this many candidates have failed in the engine, ranking gives way to growing any key. */
const rankedFailures = 10;
const estimatedFailures = 40;
/** A sample is not a fair one, so it rules a spoiled key out only at this many times the tolerance. */
const sampleAllowance = 4;
/** The least room that a key needs if its repeats may be copies: every row loaded four times. */
const mostCopies = 4;
/** The part of the tolerance that counts as a mere trace. */
const traceShare = 1 / 20;

/** One candidate per set of columns, with the best that any line of evidence says of it. */
function withBestEvidence(candidates: readonly Candidate[]): Candidate[] {
  const merged = new Map<ColumnSet, Candidate>();
  for (const candidate of candidates) {
    const set = columnSetOf(candidate.columns);
    const other = merged.get(set) ?? candidate;
    const spoiled = [candidate, other].flatMap(({ spoiledCost }) => spoiledCost ?? []);
    merged.set(set, {
      columns: candidate.columns,
      cost: Math.min(candidate.cost, other.cost),
      spoiledCost: spoiled.length > 0 ? Math.min(...spoiled) : undefined,
    });
  }
  return [...merged.values()];
}

class KeyChooser {
  private readonly tried = new Set<ColumnSet>();
  private readonly spelledOut: readonly Candidate[];
  private readonly sides: ColumnSet | undefined;
  private spoiled: (Counted & { cost: number }) | undefined;
  /** Has failed, and the rows that show it were not fetched yet, since a spoiled key may end the search. */
  private unexplained: Counted | undefined;
  private failures = 0;
  private estimated = 0;

  constructor(
    private readonly search: KeySearch,
    private readonly ranking: Ranking,
  ) {
    const { survey } = search;
    const sides = linkSides(survey);
    this.sides = sides && columnSetOf(sides);
    const evident = findEvidentKeys(survey).map(({ columns, cost, confidence }) => ({
      columns,
      cost,
      spoiledCost: spoiledCosts[confidence],
    }));
    const likely = [...(sides ? [sides] : []), ...leadingPrefixes(survey)].map((columns) => this.ranked(columns));
    this.spelledOut = [...evident, ...likely];
  }

  async choose(): Promise<Counted | undefined> {
    const { search } = this;
    for (let next = this.next(); next; next = this.next()) {
      if (await this.explainFailure()) continue;
      if (this.failures >= rankedFailures) return this.spoiled ?? growKey(search, this.ranking, next.columns);
      const { columns } = next;
      if (this.refuteByEstimate(columns)) continue;
      // A doubtful candidate is first tried on a slice, which refutes it at a fraction of the cost.
      const doubtful = this.failures > 0 || !search.haveRoomFor(columns);
      if (doubtful && search.mayBeKey(columns) && !this.spoiled) {
        await search.fetchCollisions(columns, 'slice');
        if (!search.mayBeKey(columns)) {
          this.failures++;
          continue;
        }
      }
      this.tried.add(columnSetOf(columns));
      const count = await search.count(columns);
      if (isKey(count)) return { columns, count };
      this.failures++;
      this.unexplained = { columns, count };
      await this.holdIfSpoiled(next, count);
    }
    return this.spoiled;
  }

  /** Costs no query but teaches little, so it is done only so often. It takes a shortfall that no estimate is off by. */
  private refuteByEstimate(columns: Columns): boolean {
    const { search } = this;
    const isCramped = columns.length < search.eligible.length && !search.haveRoomFor(columns, search.survey.rows / 2);
    if (!isCramped || !search.mayBeKey(columns) || this.estimated++ >= estimatedFailures) return false;
    search.differences.addRefuted(columnSetOf(columns));
    return true;
  }

  private ranked(columns: Columns): Candidate {
    const fit =
      !columns.some(accidentOf) &&
      (columns.length > 1 ||
        columns.every((one) => (isIdentifier(one) || one.position === 0) && one.role !== 'reference'));
    const cost = this.ranking.cost(columns);
    return { columns, cost, spoiledCost: fit ? spoiledCosts.likely : undefined };
  }

  /** The cheapest candidate that could still beat the spoiled key in hand. */
  private next(): Candidate | undefined {
    const { search } = this;
    const limit = this.spoiled?.cost ?? Number.POSITIVE_INFINITY;
    const minimal = search.bestCandidates(this.ranking, 1, limit);
    const unpadded = minimal
      .map((columns) => columns.filter((one) => !accidentOf(one)))
      .filter((rest) => rest.length > 0);
    const found = [...minimal, ...unpadded].map((columns) => this.ranked(columns));
    const candidates = withBestEvidence([...this.spelledOut, ...found]);
    const minimalSets = minimal.map(columnSetOf);
    return candidates
      .filter(({ columns, cost }) => cost < limit && !this.tried.has(columnSetOf(columns)))
      .map((candidate) => {
        const open =
          search.mayBeKey(candidate.columns) &&
          (search.haveRoomFor(candidate.columns) || minimalSets.includes(columnSetOf(candidate.columns)));
        return { candidate, open, cost: candidate.cost + (open ? 0 : (candidate.spoiledCost ?? limit)) };
      })
      .filter(({ cost }) => cost < limit)
      .sort((a, b) => a.cost - b.cost)
      .find(({ candidate, open }) => open || this.mayBeSpoiledKey(candidate))?.candidate;
  }

  private allowedRows({ spoiledCost }: Candidate): number {
    const { rows } = this.search.survey;
    // In a tiny table, one faulty row is already a large share.
    const handful = spoiledCost === spoiledCosts.evident && this.search.tolerance > 0 ? Math.min(2, rows / 3) : 0;
    return Math.max(rows * this.search.tolerance, handful);
  }

  private mayBeSpoiledKey(candidate: Candidate): boolean {
    const { search } = this;
    const { tolerance } = search;
    const { sample, rows } = search.survey;
    const { columns } = candidate;
    if (tolerance === 0 || candidate.spoiledCost === undefined) return false;
    const differences = sample.collisions(positionsIn(columns));
    const conflicts = differences.filter((difference) => difference !== 0n).length;
    const nulls = Math.max(...columns.map((column) => column.nulls));
    const allowed = this.allowedRows(candidate);
    const copied = conflicts < differences.length || search.sawCopies || candidate.spoiledCost === spoiledCosts.evident;
    return (
      conflicts + nulls <= allowed &&
      conflicts <= (sample.size * sampleAllowance * allowed) / rows &&
      search.haveRoomFor(columns, (rows - allowed) / (copied ? mostCopies : 1)) &&
      this.isDesigned(candidate, conflicts)
    );
  }

  /** Columns that repeat about as often as chance has it were never a key, unless the names say that they were. */
  private isDesigned({ columns, spoiledCost }: Candidate, repeats: number): boolean {
    if (spoiledCost === spoiledCosts.evident || columnSetOf(columns) === this.sides || columns.length === 1)
      return true;
    return pairsByChance(this.search.survey, columns) >= (columns.some(isIdentifier) ? 10 : 100) * (repeats + 1);
  }

  private async holdIfSpoiled(candidate: Candidate, count: KeyCount): Promise<void> {
    const { columns, cost, spoiledCost } = candidate;
    if (spoiledCost === undefined || this.search.tolerance === 0) return;
    const allowed = this.allowedRows(candidate) - count.nullRows;
    let conflicts = count.duplicateRows;
    // Whole-row copies are set aside, however many, where there is a rest of the row to show that they are copies.
    const hasRest = without(this.search.survey.columns, columns).some(
      ({ comparable, distinct }) => comparable && distinct > 1,
    );
    if (
      allowed >= 0 &&
      (conflicts > allowed || !this.isDesigned(candidate, conflicts)) &&
      (hasRest || spoiledCost === spoiledCosts.evident)
    ) {
      const differences = await this.explainFailure();
      if (differences?.length)
        conflicts *= differences.filter((difference) => difference !== 0n).length / differences.length;
    }
    const isTrace = conflicts + count.nullRows <= Math.max(1, count.rows * this.search.tolerance * traceShare);
    const total = cost + (spoiledCost === spoiledCosts.probable && !isTrace ? spoiledCosts.likely : spoiledCost);
    if (
      conflicts <= allowed &&
      this.isDesigned(candidate, conflicts) &&
      total < (this.spoiled?.cost ?? Number.POSITIVE_INFINITY)
    ) {
      this.spoiled = { columns, count, cost: total };
    }
  }

  private async explainFailure(): Promise<ColumnSet[] | undefined> {
    const failed = this.unexplained;
    this.unexplained = undefined;
    if (!failed || failed.count.duplicateRows === 0) return undefined;
    const plenty = failed.count.duplicateRows > 5000;
    const inSlice = plenty ? await this.search.fetchCollisions(failed.columns, 'slice') : [];
    return inSlice.length > 0 ? inSlice : this.search.fetchCollisions(failed.columns, 'table');
  }
}

/**
 * The key that the table was likeliest meant to have, with its exact counts: proven, or spoiled by no more than
 * the tolerance. Undefined where it is proven that no set of columns is a key, and none is evident.
 */
export async function chooseKey(search: KeySearch, ranking: Ranking): Promise<Counted | undefined> {
  const chosen = await new KeyChooser(search, ranking).choose();
  return chosen ?? growKey(search, ranking, []);
}
