import type { TableReport } from '../../result/report.js';
import { columnList } from '../../wording.js';
import type { Model } from '../spec-schema.js';
import { type ColumnDraft, draftColumn } from './column-rule.js';
import { columnsToParent, type LinkDraft } from './links.js';
import { eventTimeOf } from './times.js';

/** All that profiling found for one model, before it is named. */
export interface Findings {
  readonly links: readonly LinkDraft[];
  readonly columns: readonly ColumnDraft[];
  /** The links that cannot be built, in words. */
  readonly remarks: readonly string[];
}

/** `parents` holds the models that will be built, by the name of their table in the report. */
export function findingsFor(
  model: Model,
  table: TableReport,
  parents: ReadonlyMap<string, readonly Model[]>,
): Findings {
  const asOf = model.role === 'fact' ? eventTimeOf(table) : undefined;
  const links: LinkDraft[] = [];
  const remarks: string[] = [];
  for (const found of table.foreignKeys) {
    const candidates = parents.get(found.table) ?? [];
    const [foreignKey] = candidates.flatMap((parent) => {
      const columns = columnsToParent(found, parent);
      return columns ? { columns, model: parent.name, asOf } : [];
    });
    if (foreignKey) {
      links.push({ foreignKey, found });
    } else {
      const why = candidates.length > 0 ? 'that is not its businessKey' : 'that table has no model';
      remarks.push(
        `${columnList(found.columns)} points to ${columnList(found.references)} of ${found.table}, but ${why}.`,
      );
    }
  }
  const identifying = new Set([
    ...model.businessKey,
    model.history?.column,
    model.partition,
    ...[...model.foreignKeys, ...table.foreignKeys].flatMap(({ columns }) => columns),
  ]);
  const columns = table.columns.map((column) => draftColumn(column, identifying.has(column.name)));
  return { links, remarks, columns };
}
