import type { ColumnType } from '../../dialects/column-type.js';
import { commonType, isExactNumber } from '../../dialects/modelling/types.js';
import type { Model } from '../../spec/spec-schema.js';
import type { Field, ModelPlan, Reading } from '../plan/model-plan.js';
import type { Source } from '../plan/plan-model.js';
import { readStored, type StoredTable } from '../plan/stored-table.js';
import type { Session } from '../session.js';
import { inputScan } from '../sql/checks.js';
import { runScans } from './validate.js';

// A seeded `type` of a text file is only what its rows fitted on one day. Once a table is built with it, new rows may
// outgrow it, where that changes no key and turns no amount or time into text.

const isNumber = (type: ColumnType): boolean => isExactNumber(type) || type.kind === 'float';

function mayGrow(plan: ModelPlan, field: Field, into: ColumnType): boolean {
  const { type, rule } = field;
  if (rule.type === undefined || rule.format !== undefined || field === plan.loadDate) return false;
  const isNaming = [plan.businessKey, ...plan.links.map(({ fields }) => fields)].some((key) => key.includes(field));
  // Digits may turn out to be a code, and an integer's text in a key is the text as written.
  if (type.kind === 'integer') return field !== plan.history;
  if (isNaming || rule.codes?.size) return false;
  if (rule.trueWhen) return type.kind === 'boolean';
  if (type.kind === 'date') return into.kind === 'timestamp';
  return field !== plan.history && isNumber(type) && isNumber(into);
}

/** The fields whose declared type no longer holds a text file's rows, or those already built from it. */
export async function outgrownFields(
  session: Session,
  plan: ModelPlan,
  source: Source,
  stored: StoredTable,
): Promise<Field[]> {
  const built = readStored(plan, stored);
  const misfits = async (reading: Reading, fields: readonly Field[]): Promise<Field[]> => {
    const scan = inputScan(plan, reading, {});
    const checks = scan.checks.filter((check) => check.kind === 'lossy' && fields.includes(check.field));
    const findings = await runScans(session, [{ ...scan, checks }]);
    return findings.flatMap(({ check, count }) => (count > 0 && 'field' in check ? check.field : []));
  };
  const growing = (typeOf: (field: Field) => ColumnType | undefined): Field[] =>
    plan.fields.filter((field) => mayGrow(plan, field, commonType(field.type, typeOf(field) ?? field.type)));
  const byNewRows = growing(({ position }) => source.columns[position]?.type);
  const byStoredRows = await misfits(
    built,
    growing(({ name }) => built.inputs.get(name)?.type),
  );
  const today = await misfits(plan.source, [...byNewRows, ...byStoredRows]);
  return plan.fields.filter(
    (field) => built.inputs.has(field.name) && (today.includes(field) ? byNewRows : byStoredRows).includes(field),
  );
}

export function withoutTypes(model: Model, fields: readonly Field[]): Model {
  const columns = new Map(model.columns);
  for (const { name, rule } of fields) columns.set(name, { ...rule, type: undefined });
  return { ...model, columns };
}
