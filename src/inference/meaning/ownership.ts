import { endingIn, endsWithName, sameName } from './names.js';
import type { Meaning, Role } from './roles.js';
import { timeWords } from './vocabulary.js';

type Words = readonly string[];

export interface Surroundings {
  /** The table's columns, with the roles that they have by themselves. */
  readonly columns: readonly Meaning[];
  /** The names that the table goes by. */
  readonly names: readonly Words[];
  /** The names of the tables beside it. */
  readonly others: readonly Words[];
}

/** `d_id` or `dno` for `department`. */
export function isInitialOf(stem: Words, table: Words): boolean {
  return stem.length === 1 && stem.join().length < 3 && stem.join() === table.map((word) => word[0]).join('');
}

function identifierRole(column: Meaning, { columns, names, others }: Surroundings, repeats: boolean): Role {
  const { name, role, commentStem } = column;
  const stems = [name.stem, commentStem].filter((stem) => stem.length > 0);
  const among = (tables: readonly Words[], test: (stem: Words, table: Words) => boolean): boolean =>
    tables.some((table) => stems.some((stem) => test(stem, table)));
  const spells = (stem: Words, table: Words): boolean => stem.join('') === table.join('');
  if (among(names, spells) || (name.marker === 'id' && name.stem.length === 0)) return 'own-id';
  if (among(names, sameName) && !among(others, spells)) return 'own-id';
  if (among(others, endsWithName)) return role === 'ordinal' ? role : 'reference';
  if (among(names, (stem, table) => isInitialOf(stem, table) || isInitialOf(stem, table.slice(-2))) && !repeats)
    return 'own-id';
  if (!among(names, (stem, table) => endsWithName(table, stem))) return role;
  // In `order_item`, `item_id` beside `order_id` is one of two sides, and need not name a row by itself.
  const hasOtherSide = columns.some(
    (other) => other.name.marker && other.inTableName && !sameName(other.name.stem, name.stem),
  );
  const followsOwner = columns.slice(0, columns.indexOf(column)).some((other) => other.name.marker);
  return hasOtherSide || (followsOwner && repeats) ? role : 'own-id';
}

/** Refines a column's role by whom it names: this table's rows, or another table's. */
export function ownership(column: Meaning, surroundings: Surroundings, repeats: boolean): Role {
  const { name, role } = column;
  if (role === 'plain' || role === 'label') {
    const spells = (table: Words): boolean => table.join('') === name.stem.join('');
    return surroundings.others.some(spells) && !surroundings.names.some(spells) ? 'reference' : role;
  }
  if (role !== 'identifier' && !(role === 'ordinal' && name.marker)) return role;
  const refined = identifierRole(column, surroundings, repeats);
  // `sold_date_sk` points into a calendar, and says when as a date would.
  return refined !== 'own-id' && endingIn(name.stem.at(-1) ?? '', timeWords) ? 'event-time' : refined;
}
