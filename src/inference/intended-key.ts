import { isDay, isIdentifier, isTime } from './evidence.js';
import { entityColumns, leadingRun, linkSides } from './evident-keys.js';
import { mentions } from './meaning/names.js';
import { isNamedAsHistory } from './meaning/roles.js';
import { tenantWords } from './meaning/vocabulary.js';
import type { KeySearch } from './search/key-search.js';
import { type ColumnFacts, type Columns, inTableOrder, type Survey, without } from './survey.js';

interface Widening {
  readonly columns: Columns;
  readonly reason: string;
}

function asLink(survey: Survey, key: Columns): Widening | undefined {
  const sides = linkSides(survey);
  if (!sides || key.some(isTime) || !key.some((column) => isIdentifier(column) || column.role === 'technical-id'))
    return undefined;
  const kept = key.filter(({ role }) => role !== 'technical-id');
  // Once two sides are in, a further number or code describes the link.
  const added = sides.filter(({ name }) => kept.length < 2 || name.marker === 'id');
  return {
    columns: [...kept, ...added],
    reason: 'The table links its sides and holds little else, so all of them make its key.',
  };
}

/** A key of leading identifiers skips others only by accident: a fact's grain is all of its dimensions. */
function asGrain(survey: Survey, key: Columns): Widening | undefined {
  const run = leadingRun(
    survey,
    (column) =>
      isIdentifier(column) || column.name.marker !== undefined || column.role === 'period' || column.role === 'label',
  );
  // A bare `code` that is not the first column is a code within whatever stands before it.
  const isScoped =
    key.length > 1 ||
    key.every(({ role, name, position }) => role === 'identifier' && name.stem.length === 0 && position === 1);
  if (!isScoped || key.some(({ role }) => role === 'update-time') || without(key, run).length > 0) return undefined;
  const last = Math.max(...key.map(({ position }) => position));
  const skipped = without(run, key);
  const inner = skipped.filter(({ position }) => position < last);
  const constant = skipped.filter(
    (column) => column.position === last + 1 && column.distinct === 1 && isIdentifier(column) && key.length > 1,
  );
  // Only a coarse column scopes the others, as a league does its teams.
  const widest = Math.max(...key.map(({ distinct }) => distinct));
  if (inner.length > 2 || inner.some(({ distinct }) => distinct > Math.sqrt(widest))) return undefined;
  return {
    columns: [...key, ...inner, ...constant],
    reason: 'The table starts with the identifiers of its grain, and these are all of them.',
  };
}

function asSeries(survey: Survey, key: Columns): Widening | undefined {
  if (!key.every(isTime) || key.every((column) => column.position === 0 && isDay(column))) return undefined;
  return {
    columns: [...entityColumns(survey), ...key],
    reason: 'A time is unique only by chance, so it goes with what it is the time of.',
  };
}

function asHistory(survey: Survey, key: Columns): Widening | undefined {
  const start = survey.columns.find(({ role }) => role === 'start-time');

  if (
    !start ||
    !isNamedAsHistory(survey.subject.table) ||
    key.some((column) => isTime(column) || column.role === 'own-id')
  )
    return undefined;
  return {
    columns: [...key, start],
    reason: 'The table is named as a history, where one thing can hold at several times.',
  };
}

/** A month or a day comes round again, even if the rows so far lie within one year. */
function asCalendar({ columns }: Survey, key: Columns): Widening | undefined {
  const units = ['year', 'month', 'day', 'hour'];
  const rankOf = ({ name }: ColumnFacts): number => units.indexOf(name.words.join());
  const finest = Math.max(...key.map(rankOf));
  const coarser = columns.filter((column) => rankOf(column) >= 0 && rankOf(column) < finest);
  return key.some(isTime)
    ? undefined
    : { columns: [...key, ...coarser], reason: 'A part of a date goes with its larger parts.' };
}

/** An id that recurs under each value of the column before it, as under each tenant, names nothing by itself. */
async function asScoped(search: KeySearch, key: Columns): Promise<Widening | undefined> {
  const [scope, own] = search.survey.columns;
  if (
    !scope ||
    !own ||
    !isIdentifier(scope) ||
    key.includes(scope) ||
    own.role !== 'own-id' ||
    !key.includes(own) ||
    !key.some(isTime)
  )
    return undefined;
  const { distinct } = await search.count([scope, own]);
  // A foreign key that changes from version to version also multiplies the combinations, but does not fill them.
  const least = mentions(scope.name.stem, tenantWords) ? 1.2 : Math.max(1.5, 0.8 * scope.distinct);
  return distinct >= least * own.distinct
    ? { columns: [scope, ...key], reason: `${own.column.name} recurs under each ${scope.column.name}.` }
    : undefined;
}

/** The larger key that the table was meant to have, where a part of it happens to be unique already. */
export async function widenKey(search: KeySearch, key: Columns): Promise<{ columns: Columns; reasons: string[] }> {
  let columns = key;
  const reasons: string[] = [];
  for (const rule of [asLink, asGrain, asSeries, asHistory, asCalendar, () => asScoped(search, columns)]) {
    const wider = await rule(search.survey, columns);
    if (!wider || without(wider.columns, columns).length === 0 || !wider.columns.every(({ eligible }) => eligible))
      continue;
    columns = inTableOrder(wider.columns);
    reasons.push(wider.reason);
  }
  return { columns, reasons };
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
