import { accidentOf, doubtCosts, evidentCost, isDay, isIdentifier, isTime, type spoiledCosts } from './evidence.js';
import { endingIn, sameWord, saysNothing } from './meaning/names.js';
import { namesOfTable } from './meaning/roles.js';
import { issuedIdWords } from './meaning/vocabulary.js';
import { type ColumnFacts, type Columns, inTableOrder, positionsIn, type Survey, without } from './survey.js';

/** What a table was meant to be keyed by, going by its names alone. It may be spoiled, or larger than minimal. */
export interface EvidentKey {
  readonly columns: Columns;
  readonly cost: number;
  /** How sure it is that rows which spoil it are faults, and not a sign of another key. */
  readonly confidence: keyof typeof spoiledCosts;
}

/** The columns at the start of the table that pass a test, load dates aside. */
export function leadingRun({ columns }: Survey, test: (column: ColumnFacts) => boolean): Columns {
  const placed = columns.filter(({ role, comparable }) => comparable && role !== 'load-date');
  const end = placed.findIndex((column) => !test(column));
  return end < 0 ? placed : placed.slice(0, end);
}

/** The sides of a table that does nothing but link other things. */
export function linkSides(survey: Survey): Columns | undefined {
  const { columns, subject } = survey;
  const [table = []] = namesOfTable(subject.table);
  if (columns.some(({ role }) => role === 'own-id')) return undefined;
  const run = leadingRun(survey, isIdentifier);
  const sides = run.length >= 2 ? run : columns.filter(isIdentifier);
  const isBookkeeping = (column: ColumnFacts): boolean =>
    (isTime(column) && column.role !== 'event-time') || column.role === 'flag' || column.role === 'technical-id';
  const things = new Set(sides.map(({ name }) => name.stem.join()));
  if (
    (things.size < 2 && !sides.every(({ name }) => name.full.length > name.words.length)) ||
    sides.length < 2 ||
    sides.length > 4
  )
    return undefined;
  const named = sides.filter(({ inTableName }) => inTableName);
  const payload = without(columns, sides).filter((column) => !isBookkeeping(column));
  const onlyLinks = payload.length === 0 && (named.length > 0 || sides.every(({ role }) => role === 'reference'));
  if (!onlyLinks && !(named.length >= 2 && named.every(({ role }) => role === 'reference'))) return undefined;
  if (named.length < 2) return sides;
  // Beside the sides that the table is named after, an id is a side only if it shares a word with that name.
  return sides.filter(
    ({ name }) =>
      name.stem.some((word) => table.some((other) => sameWord(word, other))) ||
      named.some((side) => side.name === name),
  );
}

/**
 * The identifiers that together name one thing: those that the table starts with, or else all of them, without any that
 * the others determine, as an order does its customer.
 */
export function entityColumns(survey: Survey): Columns {
  const own = survey.columns.filter(({ role }) => role === 'own-id').slice(0, 1);
  const run = leadingRun(survey, (column) => isIdentifier(column) || column.role === 'ordinal');
  const found = own.length > 0 ? own : run.length > 0 ? run : survey.columns.filter(isIdentifier);
  let entity: Columns = found.filter(({ comparable }) => comparable).slice(0, 5);
  const combinations = (columns: Columns): number =>
    survey.sample.size - survey.sample.collisions(positionsIn(columns)).length;
  for (const column of entity.toSorted((a, b) => a.distinct - b.distinct)) {
    const fewer = without(entity, [column]);
    // A column that is constant in the sample alone shows nothing there.
    const isShown = column.values.length > 1 || column.distinct <= 1;
    if (fewer.length > 0 && isShown && combinations(fewer) >= 0.98 * combinations(entity)) entity = fewer;
  }
  return entity;
}

/** Where no column is named as the table's own, an identifier that is nearly unique may be that all the same. */
function unnamedIds({ columns, rows, subject }: Survey): Omit<EvidentKey, 'cost'>[] {
  const isNameless = namesOfTable(subject.table).every(saysNothing);
  // Further back, NULLs mark an optional column, and a bare `code` is scoped by what stands before it.
  const standsAlone = ({ position, nulls, name }: ColumnFacts): boolean =>
    position === 0 || (nulls === 0 && name.stem.length > 0);
  return columns
    .filter(
      (column) =>
        column.role === 'identifier' && !column.inTableName && column.mostDistinct >= 0.9 * rows && standsAlone(column),
    )
    .slice(0, 4)
    .map((column) => {
      const isIssued = endingIn(column.name.words.at(-1) ?? '', issuedIdWords) !== undefined;
      return { columns: [column], confidence: isNameless || isIssued ? 'evident' : 'probable' };
    });
}

function entityKeys(survey: Survey): Omit<EvidentKey, 'cost'>[] {
  const columns = survey.columns.filter(({ comparable }) => comparable);
  const declared = columns.filter((column) => column.declared);
  const own = columns.filter(({ role }) => role === 'own-id');
  const parents = columns.filter(isIdentifier).slice(0, 6);
  const lines = columns
    .filter(({ role }) => role === 'ordinal')
    .slice(0, 2)
    .flatMap((line) => parents.filter((parent) => parent.distinct > line.distinct).map((parent) => [parent, line]));
  const named = [...(declared.length > 0 ? [declared] : []), ...own.map((column) => [column]), ...lines];
  const evident = named.map((key) => ({ columns: key, confidence: 'evident' as const }));
  if (own.length > 0) return evident;
  const first = entityColumns(survey);
  return [
    ...evident,
    ...unnamedIds(survey),
    ...(first.length > 0 ? [{ columns: first, confidence: 'likely' as const }] : []),
  ];
}

/** What it costs that the names do not call these columns the key. */
function doubtOf(confidence: EvidentKey['confidence'], entity: Columns, history: Columns): number {
  if (confidence === 'evident' || (confidence === 'probable' && entity[0]?.position === 0)) return 0;
  return history.length === 0 ? doubtCosts.alone : doubtCosts.withHistory;
}

export function findEvidentKeys(survey: Survey): EvidentKey[] {
  const varying = survey.columns.filter(({ comparable, distinct }) => comparable && distinct > 1);
  const [loads = [], updates = [], starts = [], events = []] = [
    'load-date',
    'update-time',
    'start-time',
    'event-time',
  ].map((wanted) => varying.filter(({ role }) => role === wanted).slice(0, 2));
  const histories = [
    [],
    ...[...loads, ...updates, ...starts].map((column) => [column]),
    ...updates.flatMap((update) => loads.map((load) => [update, load])),
  ];
  return entityKeys(survey).flatMap(({ columns: entity, confidence }) => {
    // A table's own id that repeats is told apart by any time, as in a log of changes.
    const logged = entity.every(({ role }) => role === 'own-id') ? events.map((event) => [event]) : [];
    return [...histories, ...logged].map((history) => ({
      columns: inTableOrder([...entity, ...history]),

      cost: evidentCost(survey, entity, history) + doubtOf(confidence, entity, history),
      confidence,
    }));
  });
}

/** Sets that could be a spoiled key though no name says so: the table's first columns. */
export function leadingPrefixes(survey: Survey): Columns[] {
  const run = leadingRun(survey, (column) => !accidentOf(column)).slice(0, 6);
  const load = survey.columns.filter(({ role, distinct }) => role === 'load-date' && distinct > 1).slice(0, 1);
  const prefixes = run
    .map((_, index) => run.slice(0, index + 1))
    .filter((prefix) => prefix.length === 1 || prefix.every((column) => !isTime(column) || isDay(column)));
  return [...prefixes, ...(load.length > 0 ? prefixes.map((prefix) => inTableOrder([...prefix, ...load])) : [])];
}
