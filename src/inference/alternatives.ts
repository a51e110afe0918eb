import { accidentOf, isTime, looksLikeCode, noteworthyCost, pairsByChance } from './evidence.js';
import { isSubset } from './search/column-set.js';
import type { KeySearch, Ranking } from './search/key-search.js';
import { manyRows } from './search/slices.js';
import { type Columns, columnSetOf, without } from './survey.js';

const mostAlternatives = 3;
const mostProbes = 4;

/**
 * A few other proven keys that a person would care about. `history` holds the key's own history columns.
 * Each costs a proof, so on a large table only single columns beside the history are tried.
 */
export async function findAlternatives(
  search: KeySearch,
  ranking: Ranking,
  key: Columns,
  history: Columns,
): Promise<Columns[]> {
  const { survey } = search;
  if (search.differences.hasTwins) return [];
  const keySet = columnSetOf(key);
  const worthProof = (columns: Columns): boolean => {
    const entity = without(columns, history);
    if (
      isSubset(columnSetOf(columns), keySet) ||
      columns.some(accidentOf) ||
      entity.every((column) => isTime(column) || column.role === 'ordinal')
    )
      return false;
    // A broken key with a column added to mend it is no alternative.
    if (isSubset(keySet, columnSetOf(columns)) || !search.haveRoomFor(columns)) return false;
    if (entity.length === 1) return entity.every((column) => column.role !== 'plain' || looksLikeCode(column));
    return survey.rows < manyRows && entity.length <= 3 && pairsByChance(survey, columns) >= 5;
  };
  const candidates = search.bestCandidates(ranking, 8, noteworthyCost).filter(worthProof).slice(0, mostProbes);
  const proven = await Promise.all(candidates.map((columns) => search.isKey(columns)));
  return candidates.filter((_, index) => proven[index]).slice(0, mostAlternatives);
}
