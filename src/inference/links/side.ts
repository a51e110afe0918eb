import { namesOfTable } from '../meaning/roles.js';
import type { ProfiledTable } from '../profile-table.js';
import type { Columns } from '../survey.js';

/** A table that may be the child or the parent of a link. */
export interface Side extends ProfiledTable {
  /** The names that it goes by, as words. */
  readonly names: readonly (readonly string[])[];
}

export function sideOf(table: ProfiledTable): Side {
  return { ...table, names: namesOfTable(table.survey.subject.table) };
}

/** A link that statistics and samples allow, and that the engine has yet to verify. */
export interface LinkCandidate {
  readonly child: Side;
  readonly columns: Columns;
  readonly parent: Side;
  readonly references: Columns;
  /** How strongly the names speak for it, from 0 to 1. */
  readonly strength: number;
  /** Orders the rival parents of the same columns, the highest first. */
  readonly rank: number;
}
