import { isKey } from '../../probes/key-count.js';
import { type Columns, columnsAt, inTableOrder, without } from '../survey.js';
import type { Counted, KeySearch, Ranking } from './key-search.js';

/** Adds, for each difference set that the columns miss, its cheapest member. */
function mend(search: KeySearch, ranking: Ranking, start: Columns): Columns {
  let columns = start;
  for (const set of search.differences.list()) {
    const members = columnsAt(search.survey, set);
    if (members.some((member) => columns.includes(member))) continue;
    columns = [
      ...columns,
      members.reduce((best, member) => (ranking.cost([member]) < ranking.cost([best]) ? member : best)),
    ];
  }
  return inTableOrder(columns);
}

/**
 * Finds some minimal key, or shows that there is none, in a number of probes that is bounded by the table's width.
 * Where keys are very wide and very many, going by rank would refute one likely candidate after another without end.
 */
export async function growKey(search: KeySearch, ranking: Ranking, start: Columns): Promise<Counted | undefined> {
  let columns: Columns = start.filter(({ eligible }) => eligible);
  for (;;) {
    if (search.differences.hasTwins) return undefined;
    columns = mend(search, ranking, columns);
    if (!search.mayBeKey(columns)) continue;
    if (isKey(await search.count(columns))) break;
    await search.fetchCollisions(columns, 'table');
  }
  for (const column of columns.toSorted((a, b) => ranking.cost([b]) - ranking.cost([a]))) {
    const fewer = without(columns, [column]);
    if (await search.isKey(fewer)) columns = fewer;
  }
  return { columns, count: await search.count(columns) };
}
