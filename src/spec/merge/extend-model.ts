import type { TableReport } from '../../result/report.js';
import { columnList } from '../../wording.js';
import { rowKeyOf } from '../row-key.js';
import type { ColumnDraft } from '../seed/column-rule.js';
import { type Additions, nameAdditions } from '../seed/free-names.js';
import { columnLines, linkLine } from '../seed/render.js';
import { isTextFile } from '../sources.js';
import type { Model } from '../spec-schema.js';
import { commentedColumns, commentedLinks } from './commented-out.js';
import { type LedgerEntry, markOf } from './ledger.js';
import type { SpecEditor } from './spec-editor.js';

const columnMark = (name: string): string => markOf('column', name.toLowerCase());
const linkMark = (columns: readonly string[]): string =>
  markOf('link', ...columns.map((name) => name.toLowerCase()).sort());

export function marksOf({ links, columns }: Additions): string[] {
  return [
    ...columns.map(({ source }) => columnMark(source)),
    ...links.map(({ foreignKey }) => linkMark(foreignKey.columns)),
  ];
}

/** A model written by hand may be built already, so its columns get nothing that would change them. */
function describeOnly({ source, rule }: ColumnDraft): ColumnDraft {
  return { source, rule: { type: rule.type, description: rule.description }, unlabelled: [] };
}

/** Adds the columns and links that a model lacks and that its user has not turned down. Says what it did. */
export function extendModel(
  editor: SpecEditor,
  model: Model,
  table: TableReport,
  findings: Additions,
  earlier: LedgerEntry | undefined,
): { readonly added: string[]; readonly drift: string[] } {
  const path = ['models', model.name];
  const lines = editor.linesOf(path);
  // In a text file, a key column with no type is hashed as written, so giving it one could change stored keys.
  const hashed = isTextFile(table) ? [...rowKeyOf(model), ...model.foreignKeys.flatMap(({ columns }) => columns)] : [];
  const known = new Set([
    ...hashed.map(columnMark),
    ...(earlier?.marks ?? []),
    ...[...model.columns.keys(), ...(earlier ? [] : commentedColumns(lines))].map(columnMark),
    ...[...model.foreignKeys.map(({ columns }) => columns), ...commentedLinks(lines)].map(linkMark),
  ]);
  const fresh = {
    links: findings.links.filter(({ foreignKey }) => !known.has(linkMark(foreignKey.columns))),
    columns: findings.columns.filter(({ source }) => !known.has(columnMark(source))),
  };
  const typed = [...model.columns.values()].filter(({ type }) => type !== undefined);
  const wasSeeded = earlier !== undefined || typed.length > fresh.columns.length;
  const { links, columns } = wasSeeded
    ? nameAdditions(model, table, fresh)
    : { ...nameAdditions(model, table, { ...fresh, columns: [] }), columns: fresh.columns.map(describeOnly) };
  const fields = [
    [
      'foreignKeys',
      links.map(linkLine),
      links.map(({ foreignKey }) => `the link from ${columnList(foreignKey.columns)} to ${foreignKey.model}`),
    ],
    ['columns', columns.flatMap(columnLines), columns.map(({ source }) => `column ${source}`)],
  ] as const;
  const outcome = { added: [] as string[], drift: [] as string[] };
  // A field that is there grows first: a new field may go to the very place where it ends.
  for (const [field, text, names] of model.foreignKeys.length > 0 ? fields : fields.toReversed()) {
    if (names.length === 0) continue;
    if (editor.canAdd(path, field)) {
      editor.add(path, field, text);
      outcome.added.push(`${model.name}: added ${names.join(', ')}.`);
    } else {
      outcome.drift.push(
        `${model.name}: it lacks ${names.join(', ')}. Add that by hand, as a YAML anchor shares its ${field}.`,
      );
    }
  }
  return outcome;
}
