import { remembered } from '../../remembered.js';
import { linkSides } from '../evident-keys.js';
import { endsWithName } from '../meaning/names.js';
import { type ColumnFacts, type Columns, positionsIn, without } from '../survey.js';
import { hasSameName, isGeneric, nameStrength, strengths } from './name-match.js';
import type { LinkCandidate, Side } from './side.js';
import { mayLink } from './single-links.js';
import { holdsNumbers, mayCompare, sameFamily, sampledFit } from './value-match.js';

const widestKey = 6;
const choicesPerPart = 3;

interface Part {
  readonly column: ColumnFacts;
  readonly key: ColumnFacts;
  readonly strength: number;
}

function partStrength(column: ColumnFacts, child: Side, key: ColumnFacts, parent: Side): number {
  const isBare = isGeneric(key) && key.name.full.length === 1;
  if (!isBare && hasSameName(column, key)) return strengths.namesTable;
  if (key.name.stem.length > 0 && !isBare && endsWithName(column.name.stem, key.name.stem))
    return strengths.endsWithTable;
  // The parent's own name stands for the part that is its own, not for a part that it takes from another table.
  const strength = key.role === 'reference' ? strengths.none : nameStrength(column, child, key, parent);
  return strength >= strengths.holdsName ? strength - 0.15 : strengths.none;
}

function choicesFor(key: ColumnFacts, child: Side, parent: Side): Part[] {
  const closeness = ({ column }: Part): number => Math.abs(Math.log(key.distinct / column.distinct));
  return child.survey.columns
    .filter((column) => mayLink(column) && mayCompare(column, key) && column.distinct <= 2 * key.mostDistinct + 2)
    .flatMap((column) => {
      const fit = sampledFit(column, key);
      const strength = fit < 0.5 ? strengths.none : partStrength(column, child, key, parent);
      const byValues =
        fit >= 0.9 &&
        sameFamily(column, key) &&
        column.role !== 'own-id' &&
        (!holdsNumbers(key) || column.distinct >= 0.3 * key.distinct);
      return strength > strengths.none || byValues ? [{ column, key, strength }] : [];
    })
    .sort((a, b) => b.strength - a.strength || closeness(a) - closeness(b))
    .slice(0, choicesPerPart);
}

function assignments(child: Side, parent: Side): Part[][] {
  let found: Part[][] = [[]];
  for (const key of parent.businessKey) {
    const choices = found.length > 0 ? choicesFor(key, child, parent) : [];
    found = found.flatMap((parts) =>
      choices
        .filter((choice) => parts.every(({ column }) => column !== choice.column))
        .map((choice) => [...parts, choice]),
    );
  }
  return found;
}

/** Columns that carry the names of the key's parts behind one prefix, as `ship_to_country` and `ship_to_code` do. */
function prefixedAssignments(child: Side, parent: Side): Part[][] {
  const prefixOf = ({ name }: ColumnFacts, key: ColumnFacts): string | undefined => {
    const [whole, ending] = [name.full.join(' '), ` ${key.name.full.join(' ')}`];
    return whole.endsWith(ending) ? whole.slice(0, -ending.length) : undefined;
  };
  const { columns } = child.survey;
  const prefixes = new Set(columns.flatMap((column) => prefixOf(column, parent.businessKey[0] as ColumnFacts) ?? []));
  return [...prefixes].flatMap((prefix) => {
    const isNamed = parent.names.some(
      (title) => endsWithName(prefix.split(' '), title) || endsWithName(title, prefix.split(' ')),
    );
    const parts = parent.businessKey.flatMap((key) => {
      const column = columns.find((other) => prefixOf(other, key) === prefix);
      const fits = column && mayLink(column) && mayCompare(column, key) && sampledFit(column, key) >= 0.5;
      return fits ? [{ column, key, strength: isNamed ? strengths.namesTable : strengths.endsWithTable }] : [];
    });
    return parts.length === parent.businessKey.length ? [parts] : [];
  });
}

const keyCombinations = remembered(({ survey, businessKey }: Side) =>
  survey.sample.combinationsOf(positionsIn(businessKey)),
);

/** The share of the sampled combinations that the parent has, where all of the parent's are known. */
function combinationsFit(parts: readonly Part[], sampled: ReadonlySet<string>, parent: Side): number {
  const spelledAlike = parts.every(
    ({ column, key }) =>
      column.column.type.kind === key.column.type.kind && column.column.type.scale === key.column.type.scale,
  );
  if (!parent.survey.sampledWhole || !spelledAlike || sampled.size === 0) return 1;
  const known = keyCombinations(parent);
  return [...sampled].filter((combination) => known.has(combination)).length / sampled.size;
}

/** Unnamed numbers say something only where the parent has few of the combinations that its values allow. */
function valuesTell(parts: readonly Part[], combinations: number, parent: Side): boolean {
  const unnamed = parts.filter(({ strength }) => strength === strengths.none);
  const density = parent.businessKey.reduce((share, { distinct }) => share / distinct, parent.survey.rows);
  const numbers = unnamed.filter(({ key }) => holdsNumbers(key));
  // Beside a part that tells by itself, a number that spans just the parent's range is the other part.
  const follows = ({ column, key }: Part): boolean =>
    column.min === key.min &&
    column.max === key.max &&
    parts.some((other) => Math.abs(other.column.position - column.position) === 1);
  if (numbers.length < parts.length && numbers.every(follows)) return combinations >= 2;
  return density < 0.8 && combinations * -Math.log(density) >= 12;
}

/** Two tables keyed alike are siblings, unless one holds a part of the other and is no link table in its own right. */
function isSibling(columns: Columns, child: Side, parent: Side): boolean {
  const isOwnKey = child.businessKey.length === columns.length && without(columns, child.businessKey).length === 0;
  if (!isOwnKey || (child.hasHistory && !parent.hasHistory)) return false;
  return child.survey.rows >= parent.survey.rows || parent.hasHistory || linkSides(child.survey) !== undefined;
}

/** Within one table, a column with as many values as the key's own is another spelling of it. */
function pointsElsewhere(columns: Columns, { businessKey }: Side): boolean {
  return columns.some(
    (column, index) => !businessKey.includes(column) && column.distinct < 0.9 * (businessKey[index]?.distinct ?? 0),
  );
}

/** The history of a link between other tables has no rows of its own to point at. */
function mayBeParent({ businessKey, hasHistory }: Side): boolean {
  const isOwn = !hasHistory || businessKey.some(({ role }) => role === 'own-id' || role === 'ordinal');
  return businessKey.length > 1 && businessKey.length <= widestKey && isOwn;
}

/** The links from one table to keys of several columns. */
export function compositeCandidates(child: Side, sides: readonly Side[]): LinkCandidate[] {
  const parents = sides.filter(mayBeParent);
  return parents.flatMap((parent) => {
    const prefixed = prefixedAssignments(child, parent);
    const scored = (prefixed.length > 0 ? prefixed : assignments(child, parent))
      .map((parts) => ({
        parts,
        columns: parts.map(({ column }) => column),
        mean: parts.reduce((sum, { strength }) => sum + strength, 0) / parts.length,
      }))
      .filter(
        ({ columns }) => !isSibling(columns, child, parent) && (child !== parent || pointsElsewhere(columns, parent)),
      )
      .sort((a, b) => b.mean - a.mean)
      .slice(0, 12);
    const found: LinkCandidate[] = [];
    for (const { parts, columns, mean } of scored) {
      const strength = Math.min(...parts.map((part) => part.strength));
      const sampled = child.survey.sample.combinationsOf(positionsIn(columns));
      const isNamed = strength > strengths.none;
      if (combinationsFit(parts, sampled, parent) < (isNamed ? 0.7 : 0.95)) continue;
      if (!isNamed && (child === parent || !valuesTell(parts, sampled.size, parent))) continue;
      found.push({
        child,
        columns,
        parent,
        references: parent.businessKey,
        strength: Math.min(strength, strengths.holdsName),
        rank: mean + 0.05 / Math.log(parent.survey.rows + 2),
      });
    }
    // Of two readings that share a column, the better named one is the link, unless nothing tells them apart.
    const overlaps = (a: LinkCandidate, b: LinkCandidate): boolean =>
      without(a.columns, b.columns).length < a.columns.length;
    return found
      .filter(
        (one) =>
          !found.some(
            (other) => other.strength > strengths.none && other.rank > one.rank + 0.02 && overlaps(one, other),
          ),
      )
      .slice(0, prefixed.length || 3);
  });
}
