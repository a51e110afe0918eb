import { isIdentifier, isTime } from './evidence.js';
import { leadingRun, linkSides } from './evident-keys.js';
import type { KeySearch } from './search/key-search.js';
import { type Columns, inTableOrder, type Survey, without } from './survey.js';

export interface Widening {
  readonly columns: Columns;
  readonly reason: string;
}

function asLink(survey: Survey, key: Columns): Widening | undefined {
  const sides = linkSides(survey);
  if (!sides || !key.some((column) => isIdentifier(column) || column.role === 'technical-id')) return undefined;
  const kept = key.filter(({ role }) => role !== 'technical-id');
  return {
    columns: [...kept, ...sides],
    reason: 'The table links its sides and holds little else, so all of them make its key.',
  };
}

/** A key of several leading identifiers skips one only by accident: a fact's grain is all of its dimensions. */
function asGrain(survey: Survey, key: Columns): Widening | undefined {
  const run = leadingRun(survey, (column) => isIdentifier(column) || column.role === 'period');
  const skipped = without(run, key);
  if (key.length < 2 || without(key, run).length > 0 || key.some(({ role }) => role === 'own-id')) return undefined;
  const last = Math.max(...key.map(({ position }) => position));
  const inner = skipped.filter(({ position }) => position < last);
  // Only a coarse column scopes the others, as a league does its teams.
  const widest = Math.max(...key.map(({ distinct }) => distinct));
  if (inner.length !== 1 || inner.some(({ distinct }) => distinct > Math.sqrt(widest))) return undefined;
  return {
    columns: [...key, ...inner],
    reason: 'The table starts with the identifiers of its grain, and these are all of them.',
  };
}

function asSeries(survey: Survey, key: Columns): Widening | undefined {
  const [owner] = leadingRun(survey, isIdentifier);
  if (!owner || !key.every(isTime)) return undefined;
  return { columns: [owner, ...key], reason: `A time is unique only by chance, so it goes with ${owner.column.name}.` };
}

/** The larger key that the table was meant to have, where a part of it happens to be unique already. */
export function widenKey(survey: Survey, key: Columns): Widening | undefined {
  for (const rule of [asLink, asGrain, asSeries]) {
    const widening = rule(survey, key);
    const columns = inTableOrder(widening?.columns ?? []);
    if (widening && without(columns, key).length > 0 && columns.every(({ eligible }) => eligible))
      return { ...widening, columns };
  }
  return undefined;
}

/** A smallest part of a proven key that is unique by itself, if the key is not minimal. */
export async function findUniquePart(search: KeySearch, key: Columns): Promise<Columns | undefined> {
  let part = key;
  for (const column of key.toReversed()) {
    const fewer = without(part, [column]);
    if (search.haveRoomFor(fewer) && (await search.isKey(fewer))) part = fewer;
  }
  return part.length < key.length ? part : undefined;
}
