import { isKey, type KeyCount } from '../probes/key-count.js';
import { accidentOf, isDay, isIdentifier, spoiledCosts } from './evidence.js';
import { findEvidentKeys, leadingPrefixes, linkSides } from './evident-keys.js';
import type { ColumnSet } from './search/column-set.js';
import { growKey } from './search/grow-key.js';
import type { Counted, KeySearch, Ranking } from './search/key-search.js';
import { type Candidate, Spoiling } from './spoiling.js';
import { type Columns, columnSetOf } from './survey.js';

/** After this many candidates have failed in the engine, ranking gives way to growing any key. */
const rankedFailures = 10;
const estimatedFailures = 40;

/** One candidate per set of columns, with the best that any line of evidence says of it. */
function withBestEvidence(candidates: readonly Candidate[]): Candidate[] {
  const merged = new Map<ColumnSet, Candidate>();
  for (const candidate of candidates) {
    const set = columnSetOf(candidate.columns);
    const other = merged.get(set) ?? candidate;
    const spoiled = [candidate, other].flatMap(({ spoiledCost }) => spoiledCost ?? []);
    merged.set(set, {
      columns: candidate.columns,
      onlyIfSpoiled: candidate.onlyIfSpoiled && other.onlyIfSpoiled,
      cost: Math.min(candidate.cost, other.cost),
      spoiledCost: spoiled.length > 0 ? Math.min(...spoiled) : undefined,
    });
  }
  return [...merged.values()];
}

class KeyChooser {
  private readonly tried = new Set<ColumnSet>();
  private readonly spelledOut: readonly Candidate[];
  private readonly spoiling: Spoiling;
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
    this.spoiling = new Spoiling(search, sides);
    const evident = findEvidentKeys(survey).map(({ columns, cost, confidence }) => ({
      columns,
      cost,
      spoiledCost: spoiledCosts[confidence],
    }));
    const likely = [...(sides ? [sides] : []), ...leadingPrefixes(survey)].map((columns) => {
      const isGrain = columns.length > 1 && columns.some((column) => isIdentifier(column) || isDay(column));
      const candidate = this.ranked(columns);
      return {
        ...candidate,
        ...(isGrain && { spoiledCost: spoiledCosts.probable }),
        onlyIfSpoiled: !columns.every(isIdentifier),
      };
    });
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
    const costs = candidates
      .filter(({ columns, cost }) => cost < limit && !this.tried.has(columnSetOf(columns)))
      .map((candidate) => {
        const { columns, cost, onlyIfSpoiled } = candidate;
        const open =
          search.mayBeKey(columns) && (search.haveRoomFor(columns) || minimalSets.includes(columnSetOf(columns)));
        if (open) return { candidate, cost: onlyIfSpoiled ? limit : cost };
        return { candidate, cost: this.spoiling.leastCostOf(candidate) };
      });
    return costs.filter(({ cost }) => cost < limit).sort((a, b) => a.cost - b.cost)[0]?.candidate;
  }

  private async holdIfSpoiled(candidate: Candidate, count: KeyCount): Promise<void> {
    const { spoiling } = this;
    let conflicts = count.duplicateRows;
    if (spoiling.copiesMatter(candidate, count)) {
      const differences = await this.explainFailure();
      if (differences?.length)
        conflicts *= differences.filter((difference) => difference !== 0n).length / differences.length;
    }
    const cost = spoiling.costOf(candidate, conflicts, count.nullRows);
    if (cost < (this.spoiled?.cost ?? Number.POSITIVE_INFINITY))
      this.spoiled = { columns: candidate.columns, count, cost };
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
 * The key that the table was likeliest meant to have, with its exact counts: proven, or broken as `Spoiling`
 * judges it. Undefined where it is proven that no set of columns is a key, and none is evident.
 */
export async function chooseKey(search: KeySearch, ranking: Ranking): Promise<Counted | undefined> {
  const chosen = await new KeyChooser(search, ranking).choose();
  return chosen ?? growKey(search, ranking, []);
}
