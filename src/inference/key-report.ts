import { compareRepeats, findWorstDuplicates, mostDuplicatesShown } from '../probes/duplicates.js';
import { type KeyCount, keySql } from '../probes/key-count.js';
import { type Column, type Subject, whyIncomparable } from '../probes/subject.js';
import type { KeyReport } from '../result/report.js';

/** Comparing repeats reads every column of each repeated row. Past this many, the counts speak for themselves. */
const mostComparedRows = 1_000_000;

export function reportKey(
  subject: Subject,
  columns: readonly Column[],
  count: KeyCount,
  reasons: string[] = [],
): KeyReport {
  return {
    columns: columns.map(({ name }) => name),
    duplicateRows: count.duplicateRows,
    nullRows: count.nullRows,
    distinctCombinations: count.distinct,
    nullsByColumn: columns.map(({ name }, index) => ({ column: name, rows: count.nullsByColumn[index] ?? 0 })),
    reasons,
    sql: keySql(subject, columns),
  };
}

function comparableBeside(subject: Subject, columns: readonly Column[]): Column[] {
  return subject.table.columns.filter((column) => !columns.includes(column) && !whyIncomparable(column));
}

/** What a person needs to mend a key that repeats: examples, and whether the repeats are copies or conflict. */
export async function explainRepeats(
  subject: Subject,
  columns: readonly Column[],
  { duplicateRows }: KeyCount,
): Promise<Pick<KeyReport, 'duplicates' | 'repeats'>> {
  if (duplicateRows === 0) return {};
  const comparable = duplicateRows <= mostComparedRows && !columns.some(whyIncomparable);
  if (comparable) return compareRepeats(subject, columns, comparableBeside(subject, columns), mostDuplicatesShown);
  return { duplicates: await findWorstDuplicates(subject, columns) };
}

/** Whether all the rows that share a key are one version, which differs in nothing but the date of its load. */
export async function areReloads(subject: Subject, columns: readonly Column[], load: Column): Promise<boolean> {
  const { repeats } = await compareRepeats(subject, columns, comparableBeside(subject, [...columns, load]));
  return repeats.conflictingRows === 0;
}
