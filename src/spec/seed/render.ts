import type { ColumnDraft } from './column-rule.js';
import { linkEvidence } from './evidence.js';
import type { Additions } from './free-names.js';
import type { LinkDraft } from './links.js';
import type { ModelDraft } from './model-draft.js';
import { code, comment, entries, flowMap, indent, list, scalar } from './yaml-text.js';

const optional = (text: string | undefined): string | undefined => (text === undefined ? undefined : scalar(text));

export function columnLines({ source, rule, unlabelled }: ColumnDraft): string[] {
  const fields = entries({
    type: optional(rule.type),
    name: optional(rule.name),
    format: optional(rule.format),
    trueWhen: rule.trueWhen && list(rule.trueWhen.map(code)),
  });
  const labels = [...(rule.codes ?? [])].map(([value, label]) => `${code(value)}: ${scalar(label)}`);
  const blanks = unlabelled.map((value) => `${code(value)}:`);
  const details = [
    ...entries({ description: optional(rule.description) }),
    ...(labels.length > 0 ? ['codes:', ...indent([...labels, ...blanks.map(comment)])] : []),
    ...(labels.length === 0 && blanks.length > 0 ? [comment(`codes: { ${blanks.join(' , ')} }`)] : []),
  ];
  const key = `${scalar(source)}:`;
  return details.length === 0 ? [`${key} ${flowMap(fields)}`] : [key, ...indent([...fields, ...details])];
}

export function linkLine({ foreignKey, found }: LinkDraft): string {
  const { columns, model, asOf, as } = foreignKey;
  const fields = { columns: list(columns.map(scalar)), model: scalar(model), asOf: optional(asOf), as: optional(as) };
  return `- ${flowMap(entries(fields))} ${comment(linkEvidence(found))}`;
}

export function section(field: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`${field}:`, ...indent(lines)] : [];
}

/** A whole model. One that cannot be built is commented out, below the reason. */
export function modelLines(draft: ModelDraft, { links, columns }: Additions, remarks: readonly string[]): string[] {
  const { model, obstacle } = draft;
  const { history } = model;
  const body = [
    ...entries({
      source: scalar(model.source),
      sheet: optional(model.sheet),
      encoding: optional(model.encoding),
      role: model.role,
      description: optional(model.description),
    }),
    ...draft.keyEvidence.map(comment),
    `businessKey: ${list(model.businessKey.map(scalar))}`,
    ...draft.historyEvidence.map(comment),
    ...entries({
      history: history && flowMap(entries({ kind: history.kind, column: optional(history.column) })),
      partition: optional(model.partition),
      where: optional(model.where),
    }),
    ...remarks.map(comment),
    ...section('foreignKeys', links.map(linkLine)),
    ...section('columns', columns.flatMap(columnLines)),
  ];
  const lines = section(scalar(model.name), body);
  if (obstacle.length === 0) return lines;
  return [`${model.name} is left out: ${obstacle[0]}`, ...obstacle.slice(1), '', ...lines].map(comment);
}
