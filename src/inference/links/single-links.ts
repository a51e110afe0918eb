import { holdsName } from '../meaning/names.js';
import type { Role } from '../meaning/roles.js';
import type { ColumnFacts } from '../survey.js';
import { hasSameName, isGeneric, nameStrength, strengths } from './name-match.js';
import type { LinkCandidate, Side } from './side.js';
import { fitIsTelling, holdsNumbers, mayCompare, sameFamily, sampledFit } from './value-match.js';

const neverLinks: readonly Role[] = ['measure', 'prose', 'flag'];
/** With no name to go by, only these may link on the strength of their values. */
const linksByValues: readonly Role[] = ['own-id', 'identifier', 'reference', 'natural-id', 'plain', 'technical-id'];

export function mayLink({ role, comparable, distinct }: ColumnFacts): boolean {
  return comparable && distinct > 0 && !neverLinks.includes(role);
}

const isWholeKey = (column: ColumnFacts, side: Side): boolean =>
  side.businessKey.length === 1 && side.businessKey[0] === column && !side.hasHistory;

/**
 * Several tables may be keyed by one name: an entity, and subtypes or extensions of it. A link goes to the entity,
 * unless the child is named after the subtype, or its many values all fall within a small one.
 */
function subtypeBonus(column: ColumnFacts, child: Side, key: ColumnFacts, parent: Side, widest: number): number {
  const isNamed = child.names.some((own) => parent.names.some((other) => holdsName(own, other)));
  return isNamed || (key.distinct < widest / 10 && column.distinct >= 10) ? 0.3 : 0;
}

/** A city or another table's id may be unique in a table today without naming its rows. */
function identifiesParent({ role, name }: ColumnFacts): boolean {
  return role === 'own-id' || role === 'natural-id' || (role === 'identifier' && name.marker !== 'id');
}

function candidateFor(
  column: ColumnFacts,
  child: Side,
  key: ColumnFacts,
  parent: Side,
  isMain: boolean,
): Omit<LinkCandidate, 'rank'> | undefined {
  if (column === key || !mayCompare(column, key) || column.distinct > 2 * key.mostDistinct + 2) return undefined;
  // Any column of a single row is unique.
  if (parent.survey.rows < 2 && key.role !== 'own-id') return undefined;
  const fit = sampledFit(column, key);
  // Orphans sort first, so the head of a large table may hold nothing else.
  const mayFitLater = column.role === 'reference' && !child.survey.sampledWhole && isMain;
  if (fit < 0.4 && !mayFitLater) return undefined;
  const strength = nameStrength(column, child, key, parent);
  if (fit < 0.4 && strength < strengths.namesTable) return undefined;
  const found = { child, columns: [column], parent, references: [key], strength };
  if (!isMain) {
    // Another unique column is a parent only where the name says both which table and which column.
    const namesColumn = key.name.marker !== undefined && column.name.words.at(-1) === key.name.words.at(-1);
    const isNamed =
      (hasSameName(column, key) && !isGeneric(key) && identifiesParent(key)) ||
      ((namesColumn || (!holdsNumbers(key) && fit >= 0.9 && child !== parent)) && strength >= strengths.endsWithTable);
    return isNamed &&
      (column.role === 'reference' || !isWholeKey(column, child)) &&
      !child.otherKeys.some(([only, more]) => only === column && !more)
      ? found
      : undefined;
  }
  // In its own table, a column is named after the table for many reasons, and a near copy of the key is an alias.
  if (
    child === parent &&
    strength !== strengths.playsRole &&
    (holdsNumbers(key)
      ? column.name.marker !== key.name.marker && !(key.name.marker === undefined && column.role === 'identifier')
      : column.distinct > 0.9 * key.distinct)
  )
    return undefined;
  if (strength >= strengths.endsWithTable) return found;
  // The history of another table's entities, or an extension no larger than this one, is a sibling and not a parent.
  if (parent.hasHistory && key.role === 'reference') return undefined;
  if (isWholeKey(column, child) && (column.distinct >= key.distinct || isGeneric(column))) return undefined;
  if (strength >= strengths.sameAsKey) return found;
  if (!sameFamily(column, key) || fit < 0.9 || (key.role === 'reference' && strength !== strengths.playsRole))
    return undefined;
  const isNamed = column.role === 'audit' || linksByValues.includes(column.role) || !holdsNumbers(key);
  const usesParent =
    column.name.marker !== undefined ||
    strength === strengths.playsRole ||
    (fit === 1 && column.distinct >= 0.9 * key.distinct) ||
    !holdsNumbers(key);
  if (strength > strengths.none && isNamed && usesParent && column.role !== 'ordinal') return found;
  const isAttributeOfBoth = parent.survey.columns.some((other) => other !== key && hasSameName(column, other));
  // A counter of the child's own rows, or a number in the same table, runs from 1 to n as the key does.
  const mayRunAlike =
    column.distinct >= 0.9 * child.survey.rows ||
    child === parent ||
    isAttributeOfBoth ||
    (column.role === 'own-id' && child.hasHistory);
  return linksByValues.includes(column.role) && fitIsTelling(column, key, mayRunAlike)
    ? { ...found, strength: strengths.none }
    : undefined;
}

/** The parents that one column may point at, the likeliest first. */
export function singleCandidates(column: ColumnFacts, child: Side, sides: readonly Side[]): LinkCandidate[] {
  // An id that is named as the table's own points elsewhere only where it turned out not to be.
  const isOwnKey = [child.businessKey, ...child.otherKeys].some((key) => key.length === 1 && key[0] === column);
  if (column.role === 'own-id' && isOwnKey) return [];
  const found = sides.flatMap((parent) =>
    [parent.businessKey, ...parent.otherKeys].flatMap(([key, ...more], index) => {
      const candidate = key && more.length === 0 && candidateFor(column, child, key, parent, index === 0);
      return candidate ? [{ candidate, key, isMain: index === 0 }] : [];
    }),
  );
  const widest = Math.max(
    ...found.map(({ key, candidate }) => (candidate.strength >= strengths.sameAsKey ? key.distinct : 0)),
  );
  const ranked = found
    // A column that names a table does not fall back on one that its values merely fit.
    .filter(({ candidate }) => column.role !== 'reference' || candidate.strength >= strengths.holdsName)
    .map(({ candidate, key, isMain }) => {
      const { strength, parent } = candidate;
      const bonus = isMain && strength === strengths.sameAsKey ? subtypeBonus(column, child, key, parent, widest) : 0;
      // `payments.status_id` points at `payment_status` before `order_status`.
      const isKin = parent !== child && parent.names.some((title) => child.names.some((own) => holdsName(title, own)));
      const closeness = (isKin ? 0.06 : 0) + 0.05 / (1 + Math.abs(Math.log(key.distinct / column.distinct)));
      return {
        ...candidate,
        rank: strength + bonus + closeness - (isMain ? 0 : 0.45) - (parent.hasHistory ? 0.02 : 0),
      };
    })
    .sort((a, b) => b.rank - a.rank);
  // Numbers that fit several parents, with no name to choose by, say nothing.
  const isAmbiguous = ranked.length > 1 && ranked[0]?.strength === strengths.none && holdsNumbers(column);
  return isAmbiguous ? [] : ranked;
}
