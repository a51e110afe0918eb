import { parseColumnType } from '../../dialects/column-type.js';
import type { Dialect } from '../../dialects/dialect.js';
import { spoiledRows } from '../../result/figures.js';
import type { ColumnReport, ForeignKeyReport, KeyReport, TableReport } from '../../result/report.js';
import { withheldFilter } from '../../result/without-values.js';
import { columnList, counted, formatCount } from '../../wording.js';
import type { Grain } from './times.js';
import { scalar } from './yaml-text.js';

const alternativesShown = 3;

/** "7 rows (the whole table)". */
export function scopeOf({ rows, scope }: TableReport): string {
  const { partitions, where } = scope;
  const limits = [
    partitions && `${formatCount(partitions.scanned)} of ${counted(partitions.total, 'partition')}`,
    where !== undefined && `where ${where}`,
  ].filter(Boolean);
  return `${counted(rows ?? 0, 'row')} (${scope.wholeTable ? 'the whole table' : limits.join(', ') || 'part of the table'})`;
}

function otherKeys({ alternatives }: TableReport): string[] {
  const shown = alternatives.slice(0, alternativesShown).map(({ columns }) => columnList(columns));
  return shown.length > 0 ? [`Also unique: ${shown.join('; ')}.`] : [];
}

export function keyEvidence(table: TableReport, key: KeyReport): string[] {
  return [
    `Key ${columnList(key.columns)}, proven on ${scopeOf(table)}.`,
    ...(table.scope.where === withheldFilter ? ['Write that filter as `where` to build only the proven rows.'] : []),
    ...key.reasons.slice(0, 2),
    ...(key.uniquePart ? [`${columnList(key.uniquePart)} is unique alone today.`] : []),
    ...otherKeys(table),
    ...(table.notes ?? []),
  ];
}

export function linkEvidence({ orphanRows }: ForeignKeyReport): string {
  return orphanRows === 0 ? 'no orphans' : counted(orphanRows, 'orphan row');
}

function mendingOf(table: TableReport, key: KeyReport, grain: Grain, dialect: Dialect): string[] {
  const nullable = key.columns.filter((name) => table.columns.find((column) => column.name === name)?.nulls !== 0);
  const filter = nullable.map((name) => `${dialect.name(name)} is not null`).join(' and ');
  const order = key.repeats?.conflictingColumns[0] ?? grain.history.column ?? key.columns[0] ?? '';
  const conflicts = key.repeats?.conflictingColumns ?? [];
  return [
    ...(conflicts.length > 0
      ? [`The repeats differ in ${columnList(conflicts)}: order them so that the right one is first.`]
      : []),
    'Mend the source and run keyprobe spec again, or uncomment the model and add to it:',
    ...(key.nullRows > 0 ? [`    where: ${scalar(filter)}`] : []),
    ...(key.duplicateRows > 0 ? [`    dedupe: { orderBy: ${scalar(`${dialect.name(order)} desc`)} }`] : []),
  ];
}

/** Whether the recipe for surrogate keys has a text for every value of the column. */
function isHashable(column: ColumnReport): boolean {
  const { kind } = parseColumnType(column.type);
  return kind === 'float' ? column.whole === true : kind !== 'nested' && kind !== 'other';
}

/** Why a table cannot be built as it is, and the way forward. Empty where it can. */
export function obstacleOf(table: TableReport, grain: Grain, dialect: Dialect): string[] {
  const { key, verdict } = table;
  const reason = table.reason === undefined ? [] : [table.reason];
  const byHand = 'uncomment the model, write its businessKey and test it with keyprobe check --spec.';
  if (verdict === 'error') return ['it could not be read.', ...reason, 'Mend that and run keyprobe spec again.'];
  if (verdict === 'empty') {
    return [`it has ${scopeOf(table)}, so no key is proven.`, `Run keyprobe spec again once it has rows, or ${byHand}`];
  }
  if (verdict === 'undecided') {
    return [
      'the search for its key was undecided.',
      ...reason,
      `Run keyprobe spec again with higher limits, or ${byHand}`,
    ];
  }
  if (verdict === 'no-key' || !key) {
    const forward = 'If some columns should be its key, uncomment the model, write them as its businessKey, and add';
    return [
      `it has no key on ${scopeOf(table)}.`,
      ...reason,
      forward,
      'a `where` for NULLs or a `dedupe` for repeats.',
    ];
  }
  if (verdict === 'broken-key') {
    const fault = `its key ${columnList(key.columns)} is broken by ${spoiledRows(key)}, on ${scopeOf(table)}.`;
    return [fault, ...mendingOf(table, key, grain, dialect)];
  }
  const refused = table.columns.find((column) => grain.businessKey.includes(column.name) && !isHashable(column));
  if (!refused) return [];
  return [
    `its key column ${refused.name} is a ${refused.type}, which engines print differently.`,
    ...otherKeys(table),
    `Store it as a decimal or as text in the source, or ${byHand}`,
  ];
}
