import { remembered } from '../../remembered.js';
import { endingIn, endsWithName, holdsName, mentions, sameName } from '../meaning/names.js';
import { isInitialOf } from '../meaning/ownership.js';
import { clientTables, issuedIdWords, personRoles, selfRoles, staffRoles, staffTables } from '../meaning/vocabulary.js';
import type { ColumnFacts } from '../survey.js';
import type { Side } from './side.js';

/** How strongly a column's name points at a parent's key column, from 0 to 1. */
export const strengths = {
  /** `customer_id` or `customer` for the table `customers`. */
  namesTable: 1,
  /** `billing_customer_id`. */
  endsWithTable: 0.9,
  /** The name of the parent's key, which does not name the parent itself: `ssn`. */
  sameAsKey: 0.8,
  /** `supervisor_ssn`, `product_assembly_id`. */
  holdsName: 0.6,
  /** `manager_id` for a table of people, `parent_id` for its own table. */
  playsRole: 0.5,
  /** `ship_via` for `shippers`. */
  sharesWord: 0.4,
  none: 0,
} as const;

/** `id`, `code` and `name` are in every table, so sharing one says nothing. */
export function isGeneric({ name, role }: ColumnFacts): boolean {
  return name.stem.length === 0 || (role === 'label' && name.words.length === 1);
}

const spellingsOf = remembered(({ name }: ColumnFacts) => [
  name.full.join(''),
  ...(name.stem.length > 0 ? [name.words.join('')] : []),
]);

export function hasSameName(column: ColumnFacts, key: ColumnFacts): boolean {
  return spellingsOf(column).some((spelling) => spellingsOf(key).includes(spelling));
}

function playsRole({ name }: ColumnFacts, child: Side, parent: Side): boolean {
  const holds = (people: ReadonlySet<string>): boolean =>
    parent.names.some((words) => mentions(words.slice(-1), people));
  const isAny = (roles: ReadonlySet<string>): boolean =>
    name.words.some((word) => roles.has(word) || (/\p{Lo}/u.test(word) && mentions([word], roles)));
  if (child === parent && mentions(name.words, selfRoles)) return true;
  if (isAny(staffRoles)) return holds(staffTables) || (child === parent && parent.businessKey.every(isGeneric));
  return isAny(personRoles) && (holds(staffTables) || holds(clientTables));
}

export function nameStrength(column: ColumnFacts, child: Side, key: ColumnFacts, parent: Side): number {
  const stems = [column.name.stem, column.commentStem].filter((stem) => stem.length > 0);
  const titles = key.role === 'own-id' && key.name.stem.length > 0 ? [...parent.names, key.name.stem] : parent.names;
  const any = (test: (stem: readonly string[], title: readonly string[]) => boolean, among = titles): boolean =>
    stems.some((stem) => among.some((title) => test(stem, title)));
  const isBare = key.name.full.length === 1 && isGeneric(key);
  const same = !isBare && hasSameName(column, key);
  if (any(sameName, parent.names) || (same && key.role === 'own-id')) return strengths.namesTable;
  if (any(endsWithName)) return strengths.endsWithTable;
  if (same) return strengths.sameAsKey;
  if (!isBare && endsWithName(column.name.words, key.name.stem.length > 0 ? key.name.words : key.name.full))
    return strengths.holdsName;
  if (any(holdsName) || any((stem, title) => endsWithName(title, stem), parent.names)) return strengths.holdsName;
  const issued = endingIn(key.name.words.at(-1) ?? '', issuedIdWords);
  if (issued && column.name.words.at(-1)?.endsWith(issued)) return strengths.holdsName;
  if (column.name.marker && any(isInitialOf, parent.names)) return strengths.holdsName;
  if (playsRole(column, child, parent)) return strengths.playsRole;
  const sharesWord = any((stem, title) =>
    stem.some((word) => word.length > 3 && title.length === 1 && title[0]?.startsWith(word)),
  );
  return sharesWord ? strengths.sharesWord : strengths.none;
}
