import type { ForeignKeyReport } from './report.js';

/** Equal for two links of one table that pair the same columns, in any order. */
export function linkIdentity({ table, columns, references }: ForeignKeyReport): string {
  return JSON.stringify([table, columns.map((column, i) => [column, references[i]]).sort()]);
}
