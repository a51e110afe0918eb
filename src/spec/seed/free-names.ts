import { parseColumnType } from '../../dialects/column-type.js';
import type { TableReport } from '../../result/report.js';
import { columnsFrom, foreignKeyColumn, type OutputColumn, outputColumns, stemOf } from '../output-columns.js';
import type { Model } from '../spec-schema.js';
import type { ColumnDraft } from './column-rule.js';
import { type LinkDraft, stemChoices } from './links.js';
import { freeName, snakeName } from './names.js';

export interface Additions {
  readonly links: readonly LinkDraft[];
  readonly columns: readonly ColumnDraft[];
}

/** Names what is added to a model so that no two built columns collide. What the model has keeps its names. */
export function nameAdditions(model: Model, table: TableReport, { links, columns }: Additions): Additions {
  const added = new Set(columns.map(({ source }) => source));
  const kept = table.columns
    .filter(({ name }) => !added.has(name))
    .map(({ name, type }) => ({ name, type: parseColumnType(type) }));
  const taken = new Set(outputColumns(model, kept).map(({ name }) => name.toLowerCase()));

  function claim(choices: readonly string[], outputsOf: (choice: string) => readonly OutputColumn[]): string {
    const namesOf = (choice: string): string[] => outputsOf(choice).map(({ name }) => name.toLowerCase());
    const chosen = freeName(choices, (choice) => !namesOf(choice).some((name) => taken.has(name)));
    for (const name of namesOf(chosen)) taken.add(name);
    return chosen;
  }

  const siblings = [...model.foreignKeys, ...links.map(({ foreignKey }) => foreignKey)];
  const namedLinks = links.map((link) => {
    const stem = claim(stemChoices(link, siblings), (as) => [foreignKeyColumn({ ...link.foreignKey, as })]);
    return stem === stemOf(link.foreignKey.model) ? link : { ...link, foreignKey: { ...link.foreignKey, as: stem } };
  });

  const needsNewName = ({ source }: ColumnDraft): number => Number(snakeName(source) !== source);
  const names = new Map<string, string>();
  for (const { source, rule } of columns.toSorted((a, b) => needsNewName(a) - needsNewName(b))) {
    const column = { name: source, type: parseColumnType(rule.type ?? '') };
    const wanted = snakeName(source) || 'column';
    names.set(
      source,
      claim([wanted, `source_${wanted}`], (name) => columnsFrom(column, { ...rule, name })),
    );
  }
  const namedColumns = columns.map((column) => {
    const name = names.get(column.source);
    return name === column.source ? column : { ...column, rule: { ...column.rule, name } };
  });
  return { links: namedLinks, columns: namedColumns };
}
