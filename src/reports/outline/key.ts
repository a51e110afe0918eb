import { formatShare } from '../../result/figures.js';
import type { History, KeyReport, TableReport } from '../../result/report.js';
import { counted, formatCount } from '../../wording.js';
import { type Block, type Fact, fact, grid } from './block.js';
import { code, joined, names, type Phrase, say, value, words } from './phrase.js';

const conflictsNamed = 12;

function kindsOfRepeat({
  copiedRows,
  conflictingRows,
  conflictingColumns,
}: NonNullable<KeyReport['repeats']>): Phrase[] {
  const unnamed = conflictingColumns.length - conflictsNamed;
  const named = joined(conflictingColumns.slice(0, conflictsNamed).map(code));
  const where = named.length > 0 ? say` in ${named}${unnamed > 0 ? ` and ${formatCount(unnamed)} more` : ''}` : '';
  return [
    ...(copiedRows > 0 ? [words(counted(copiedRows, 'whole-row copy', 'whole-row copies'))] : []),
    ...(conflictingRows > 0
      ? [say`${counted(conflictingRows, 'row that conflicts', 'rows that conflict')}${where}`]
      : []),
  ];
}

/** rows = distinct combinations + duplicate rows + NULL rows. */
export function countFacts(key: KeyReport, rows: number): Fact[] {
  const brokenDown = (count: number, parts: readonly Phrase[]): Phrase => {
    if (count === 0) return words('0');
    return say`${formatCount(count)} (${formatShare(count, rows)})${parts.length > 0 ? ': ' : ''}${joined(parts)}`;
  };
  const combinations = key.distinctCombinations ?? rows - key.duplicateRows - key.nullRows;
  const nulls = (key.nullsByColumn ?? []).map(({ column, rows }) => say`${formatCount(rows)} in ${code(column)}`);
  return [
    fact('Rows', [words(formatCount(rows))]),
    fact('Distinct', [words(counted(combinations, 'combination'))]),
    fact('Duplicate rows', [brokenDown(key.duplicateRows, key.repeats ? kindsOfRepeat(key.repeats) : [])]),
    fact('NULL rows', [brokenDown(key.nullRows, nulls)]),
  ];
}

export function historyFacts(history: History): Fact[] {
  const { kind, column, businessKey, loadColumn, reloadedRows } = history;
  return [
    fact('Business key', businessKey.length > 0 ? [names(businessKey)] : []),
    fact('History', [
      kind === 'snapshot'
        ? say`Snapshots: a full copy for each ${code(column)}.`
        : say`Versions: a row for each change, timed by ${code(column)}.`,
      loadColumn === undefined ? undefined : say`The load date is ${code(loadColumn)}.`,
      reloadedRows
        ? words(`${counted(reloadedRows, 'row repeats', 'rows repeat')} a version from an earlier load date.`)
        : undefined,
    ]),
  ];
}

export function duplicatesGrid({ key }: TableReport): Block[] {
  if (!key?.duplicates) return [];
  return grid({
    title: 'Worst duplicates',
    headings: [...key.columns.map((label) => ({ label })), { label: 'Rows', numeric: true }],
    rows: key.duplicates.map(({ values, rows }) => [
      ...values.map((text) => ({ text: value(text) })),
      { text: words(formatCount(rows)) },
    ]),
  });
}
