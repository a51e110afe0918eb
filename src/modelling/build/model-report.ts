import { columnList, counted } from '../../wording.js';
import { rejectsTableName, valueColumn } from '../plan/model-plan.js';
import type { ModelReport, RuleReport } from './build-report.js';
import type { StagedLoad } from './load.js';
import { countOf, type Finding, suchAs } from './validate.js';

/** `rows` is known once the model is published. */
export function reportModel({ plan, findings, faults, changes = [] }: StagedLoad, rows?: number): ModelReport {
  return {
    name: plan.model.name,
    status: faults.length > 0 ? 'failed' : rows === undefined ? 'valid' : 'built',
    ...(rows !== undefined && { rows }),
    loadedRows: countOf(findings, 'rows'),
    nullRows: countOf(findings, 'null-keys'),
    duplicateRows: countOf(findings, 'duplicates'),
    filteredRows: countOf(findings, 'filtered'),
    rejectedRows: countOf(findings, 'rejected'),
    repeatedRows: countOf(findings, 'repeated'),
    foreignKeys: findings.flatMap(({ check, count }) => {
      if (check.kind !== 'orphans') return [];
      const { column, fields, parent } = check.link;
      return { column, columns: fields.map(({ name }) => name), model: parent, orphanRows: count };
    }),
    columns: findings.flatMap(({ check, count }): RuleReport[] => {
      if (check.kind === 'unlabelled') return [{ name: valueColumn(check.field), unlabelledRows: count }];
      return check.kind === 'third-value' ? [{ name: valueColumn(check.field), thirdValueRows: count }] : [];
    }),
    changes,
    faults,
  };
}

function remark(model: string, { check, count, example }: Finding): string | undefined {
  const rows = counted(count, 'row');
  switch (check.kind) {
    case 'orphans': {
      const { fields, parent, column } = check.link;
      return `${rows} with an unknown ${columnList(fields.map(({ name }) => name))}, which ${parent} lacks: ${column} is NULL for such orphans`;
    }
    case 'unlabelled':
      return `${rows} with a code of ${check.field.name} that has no label${suchAs(example)}`;
    case 'third-value':
      return `${rows} with a third value in ${check.field.name}, which is read as false`;
    case 'filtered':
      return `${rows} left out by where`;
    case 'rejected':
      return `${rows} left out by dedupe, and kept in ${rejectsTableName(model)}`;
    case 'repeated':
      return `${rows} with a version that another load date has too, and the earlier one keeps`;
    default:
      return undefined;
  }
}

export function warningsOf({ plan, findings, built }: StagedLoad): string[] {
  const { name } = plan.model;
  const remarks = findings.flatMap((finding) => (finding.count > 0 && remark(name, finding)) || []);
  if (countOf(findings, 'rows') === 0) {
    remarks.push(`the source has no rows for this load${built ? ', so the built rows stay as they are' : ''}`);
  }
  return remarks.map((text) => `${name}: ${text}.`);
}
