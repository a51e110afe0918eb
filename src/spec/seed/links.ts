import type { ForeignKeyReport } from '../../result/report.js';
import { stemOf } from '../output-columns.js';
import type { ForeignKey, Model } from '../spec-schema.js';
import { snakeName } from './names.js';

export interface LinkDraft {
  readonly foreignKey: ForeignKey;
  readonly found: ForeignKeyReport;
}

/** The link's columns in the order of the parent's business key, if that is what it points to. */
export function columnsToParent(link: ForeignKeyReport, parent: Model): string[] | undefined {
  const wanted = parent.businessKey.map((name) => name.toLowerCase());
  const references = link.references.map((name) => name.toLowerCase());
  const history = parent.history?.column?.toLowerCase();
  if (!references.every((name) => wanted.includes(name) || name === history)) return undefined;
  const columns = wanted.flatMap((name) => link.columns[references.indexOf(name)] ?? []);
  return columns.length === wanted.length ? columns : undefined;
}

/** Stems for a link's key column, the best first. Among several links to one parent, each is named for its part. */
export function stemChoices({ foreignKey, found }: LinkDraft, siblings: readonly ForeignKey[]): string[] {
  const parent = stemOf(foreignKey.model);
  const own = found.columns.filter((name, index) => snakeName(name) !== snakeName(found.references[index] ?? ''));
  const part = snakeName(own.at(-1) ?? '').replace(
    /_(id|key|sk|code|no|num|number|fk)$|(编号|编码|id)$(?<=\P{ASCII}.*)/u,
    '',
  );
  const isShared = siblings.filter(({ model }) => model === foreignKey.model).length > 1;
  return [...(isShared ? [part, parent] : [parent, part]), `parent_${parent}`].filter(Boolean);
}
