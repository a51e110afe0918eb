/**
 * All the evidence by which one candidate key ranks above another. Each piece is a cost, and the candidate with the
 * lowest sum is the one that a modeller would likeliest choose.
 */
import { columnList } from '../wording.js';
import { mentions } from './meaning/names.js';
import type { Role } from './meaning/roles.js';
import { labelWords, statusWords } from './meaning/vocabulary.js';
import type { Ranking } from './search/key-search.js';
import { type ColumnFacts, type Columns, namesOf, type Survey } from './survey.js';

interface RoleEvidence {
  readonly cost: number;
  /** Follows the column's name. */
  readonly reason?: string;
}

const roles: Readonly<Record<Role, RoleEvidence>> = {
  'own-id': { cost: 0.5, reason: "is named as this table's own identifier" },
  'load-date': { cost: 1.2, reason: 'is the load date' },
  ordinal: { cost: 1.6, reason: 'numbers rows within their parent' },
  identifier: { cost: 2, reason: 'is named like an identifier' },
  reference: { cost: 2.1, reason: 'names a row of another table' },
  'start-time': { cost: 2.2, reason: 'tells from when a row holds' },
  period: { cost: 2.3, reason: 'names a period' },
  'natural-id': { cost: 2.8, reason: 'is a well-known kind of identifier' },
  'event-time': { cost: 3, reason: 'tells when something happened' },
  plain: { cost: 3.2 },
  label: { cost: 3.2, reason: 'is a name' },
  flag: { cost: 5 },
  'update-time': { cost: 6, reason: 'is the update time' },
  'end-time': { cost: 7 },
  'technical-id': { cost: 9, reason: 'is a generated identifier' },
  audit: { cost: 14 },
  prose: { cost: 20 },
  measure: { cost: 24 },
};

/** Such columns can be unique, but no table is meant to be keyed by them. */
const accidents: Partial<Record<Role, string>> = {
  measure: 'an amount',
  prose: 'free text',
  audit: 'an audit column',
};

const costs = {
  declared: 0.2,
  /** A table with both calls its id the key and its code an alternative. */
  codeBesideId: 0.3,
  /** An update or start time that follows an evident identifier is that identifier's history. */
  versionTime: 1,
  /** A time says when, and needs a column that says who or what. */
  timeAlone: 5,
  /** A reference that is unique today makes a table the extension of another, which is rarer than having an id. */
  referenceAlone: 1,
  /** For each doubling of the columns that stand before the key's last without being part of it. */
  gap: 0.8,
  notFirst: 0.6,
  /** A column called just `code` is the code of the table's own rows. */
  bareCode: 0.7,
  /** `last_name` names less than `name` does. */
  partialName: 1.4,
  /** Off each of several leading identifiers whose combinations the rows nearly fill: their width is no accident. */
  grain: 0.6,
  /** Of a load's date and its time stamp, the date names it. */
  loadInstant: 0.2,
  status: 6,
  /** A number of rows within a parent is, without the parent, just a row number. */
  ordinalAlone: 1.5,
  inTableName: 0.4,
  codeLike: 0.3,
  scattered: 1.5,
  /** For a combination so roomy that chance alone would make it unique. */
  chance: 2,
} as const;

/** Added where rows spoil a key. The more evident the key, the less a proven rival gains from that. */
export const spoiledCosts = {
  /** The names say that it is the key. */
  evident: 1.7,
  /** An identifier that nothing marks as another table's, and that only a trace of the rows spoil. */
  probable: 2.2,
  /** An evident key that is spoiled past the tolerance. It beats only keys that are accidents. */
  ruined: 5.5,
  likely: 9,
} as const;

/** Added for identifiers that no name marks as the key. With an update time, one may as well be a foreign key. */
export const doubtCosts = { alone: 1, withHistory: 3 } as const;

/** Alternatives above this cost are nothing that a person would care about. */
export const noteworthyCost = 13;

const timeRoles: readonly Role[] = ['load-date', 'update-time', 'start-time', 'event-time', 'end-time', 'audit'];
const namingRoles: readonly Role[] = ['own-id', 'identifier', 'reference', 'natural-id'];

export const isTime = ({ role }: ColumnFacts): boolean => timeRoles.includes(role);
export const isDay = ({ column, timeFormat }: ColumnFacts): boolean =>
  column.type.kind === 'date' || timeFormat?.grain === 'day';
export const isIdentifier = ({ role, declared }: ColumnFacts): boolean => declared || namingRoles.includes(role);

/** What makes the column unfit for a key, such as "an amount". */
export function accidentOf({ role, declared }: ColumnFacts): string | undefined {
  return declared ? undefined : accidents[role];
}

function isCounter({ column, min, max, distinct }: ColumnFacts): boolean {
  return column.type.kind === 'integer' && Number(min) >= 0 && Number(max) - Number(min) < 1.5 * distinct;
}

/** Where the name says nothing the values do: counters and short codes identify, scattered numbers measure. */
export function looksLikeCode(facts: ColumnFacts): boolean {
  if (facts.column.type.kind === 'integer') return isCounter(facts);
  return facts.values.slice(0, 50).every((value) => /^\S{1,20}$/.test(value));
}

function isOwnName({ name: { words }, inTableName }: ColumnFacts): boolean {
  return inTableName || (words.length === 1 && labelWords.has(words.join()));
}

function columnCost(facts: ColumnFacts): number {
  const { role, declared, name, column } = facts;
  if (declared) return costs.declared;
  const { cost } = roles[role];
  if (role === 'own-id') return name.marker === 'id' ? cost : cost + costs.codeBesideId;
  if (role === 'identifier' && name.stem.length === 0) return cost - costs.bareCode;
  if (mentions(name.stem.slice(-1), statusWords) && !facts.inTableName && !isTime(facts))
    return Math.max(cost, costs.status);
  if (role === 'load-date') return isDay(facts) ? cost : cost + costs.loadInstant;
  if (role === 'label') return isOwnName(facts) ? cost : cost + costs.partialName;
  if (role !== 'plain') return facts.inTableName && isIdentifier(facts) ? cost - costs.inTableName : cost;
  if (looksLikeCode(facts)) return cost - costs.codeLike;
  return column.type.kind === 'integer' ? cost + costs.scattered : cost;
}

/** How many pairs of rows would agree on the columns if their values were dealt at random. */
export function pairsByChance({ rows }: Survey, columns: Columns): number {
  return columns.reduce((pairs, { distinct }) => pairs / Math.max(1, distinct), (rows * (rows - 1)) / 2);
}

/** From 0, where rows fill every combination, to 1, where chance alone would keep them apart. */
function roominess({ rows }: Survey, columns: Columns): number {
  if (columns.length < 2 || rows < 3) return 0;
  const combinations = columns.reduce((sum, { distinct }) => sum + Math.log(Math.max(1, distinct)), 0);
  return Math.min(1.5, Math.max(0, combinations / Math.log(rows) - 1));
}

/** People list a table's key first. Partition columns stand last whatever they are. */
function positionCost(columns: Columns): number {
  const positions = columns.filter(({ role }) => role !== 'load-date').map(({ position }) => position);
  if (positions.length === 0) return 0;
  const gaps = Math.max(...positions) + 1 - positions.length;
  return costs.gap * Math.log2(1 + gaps) + (positions.includes(0) ? 0 : costs.notFirst);
}

export function rankingFor(survey: Survey): Ranking {
  const columnCosts = survey.columns.map(columnCost);
  const hasIdentifier = survey.columns.some(isIdentifier);
  const floor = (columns: Columns): number =>
    columns.reduce(
      (sum, { position }) => sum + (columnCosts[position] ?? 0),
      costs.chance * roominess(survey, columns),
    );
  const cost = (columns: Columns): number => {
    const timeAlone =
      columns.every(isTime) && (hasIdentifier || (positionCost(columns) > 0 && !columns.every(isDay)))
        ? costs.timeAlone
        : 0;
    const only = columns.length === 1 ? columns[0]?.role : undefined;
    const alone = only === 'reference' ? costs.referenceAlone : only === 'ordinal' ? costs.ordinalAlone : 0;
    const isGrain =
      columns.length > 2 &&
      columns.every(isIdentifier) &&
      positionCost(columns) === 0 &&
      roominess(survey, columns) < 0.3;
    return floor(columns) + positionCost(columns) + timeAlone + alone - (isGrain ? costs.grain * columns.length : 0);
  };
  return { floor, cost };
}

/** The cost of a key that the names spell out, with its history columns. Where it stands then matters little. */
export function evidentCost(survey: Survey, entity: Columns, history: Columns): number {
  const historyCost = (column: ColumnFacts): number =>
    column.role === 'update-time' || column.role === 'start-time' ? costs.versionTime : columnCost(column);
  const sum = (columns: Columns, each: (column: ColumnFacts) => number): number =>
    columns.reduce((total, column) => total + each(column), 0);
  return (
    sum(entity, columnCost) +
    sum(history, historyCost) +
    positionCost(entity) / 4 +
    costs.chance * roominess(survey, entity)
  );
}

/** Why the columns make a good key, the strongest reason first. */
export function reasonsFor(survey: Survey, columns: Columns): string[] {
  const byColumn = columns
    .toSorted((a, b) => columnCost(a) - columnCost(b))
    .flatMap((facts) => {
      const reason = facts.declared ? 'is called a key in its comment' : roles[facts.role].reason;
      const shape = isCounter(facts) && facts.distinct > survey.rows / 2 ? 'counts up with few gaps' : undefined;
      return (reason ?? shape) ? [`${facts.column.name} ${reason ?? shape}.`] : [];
    });
  const list = columnList(namesOf(columns));
  const leads = positionCost(columns) === 0 && columns.length < survey.columns.length;
  const designed = columns.length > 1 && pairsByChance(survey, columns) >= 20;
  return [
    ...byColumn.slice(0, 4),
    ...(designed ? [`Chance alone would make many rows share ${list}.`] : []),
    ...(leads ? [`${list} comes first in the table.`] : []),
  ];
}
