import type { Table } from '../../connectors/connection.js';
import type { ColumnType } from '../../dialects/column-type.js';
import { queryText } from '../../dialects/modelling/standard.js';
import { commonType, isTime } from '../../dialects/modelling/types.js';
import { KeyprobeError } from '../../errors.js';
import type { Model } from '../../spec/spec-schema.js';
import { columnList, counted } from '../../wording.js';
import { buildDayField, type Field, fieldNamed, type ModelPlan } from '../plan/model-plan.js';
import { planModel, readSource, type Source, withColumns } from '../plan/plan-model.js';
import { printedColumns, readStored, retiredColumns, type StoredTable, sourceColumnsOf } from '../plan/stored-table.js';
import { keyColumns, stateOf } from '../plan/table-state.js';
import { runCount, type Site } from '../session.js';
import { askExpressionTypes } from '../sources.js';
import { holds, isSameType, storedType } from '../sql/convert.js';
import { countChangedKeys } from '../sql/select-model.js';
import { outgrownFields, withoutTypes } from './outgrown-types.js';

/** Types that hold both the stored values and today's, for the columns whose type the spec leaves open. */
async function widenedTypes(site: Site, plan: ModelPlan, stored: StoredTable): Promise<Map<string, ColumnType>> {
  const built = readStored(plan, stored);
  const isEmpty = async (relation: string, column: string): Promise<boolean> =>
    (await runCount(site, `select count(${column}) from ${relation} t`)) === 0;
  const types = new Map<string, ColumnType>();
  for (const { name, type, rule } of plan.fields) {
    const input = built.inputs.get(name);
    const old = input && storedType(site.dialect, input.type);
    if (!old || rule.type !== undefined || isSameType(old, type)) continue;
    // A column with no value has its type by chance.
    const differs = old.kind !== type.kind;
    if (differs && (await isEmpty(built.relation, input.sql))) continue;
    // As text, times would mix spellings and lose their date keys. One that cannot be read asks for a format.
    const staysTime = isTime(old) && !isTime(type);
    const keepsType = staysTime || (differs && (await isEmpty(plan.source.relation, site.dialect.name(name))));
    types.set(name, keepsType ? old : commonType(old, type));
  }
  return types;
}

/** Whether a text file's typed rows, which are already loaded, tell all that its text would. */
function typedRowsSuffice(plan: ModelPlan, source: Source): boolean {
  const keyed = new Set([...plan.businessKey, plan.history, ...plan.links.flatMap(({ fields }) => fields)]);
  return source.columns.every(({ type, fromWritten }, position) => {
    const field = plan.fields[position] as Field;
    const printsAsWritten = ['integer', 'text', 'date'].includes(type.kind) && !fromWritten;
    const needsText = (field.hashedAsWritten && keyed.has(field)) || field.rule.format !== undefined;
    return holds(plan.dialect, field.type, type) && (printsAsWritten || !needsText);
  });
}

/** A model's plan for the source as it is now and the table that was `found`, which is `stored` unless it is dropped. */
export async function planAgainst(
  site: Site,
  written: Model,
  table: Table,
  { found, stored }: { readonly found?: StoredTable; readonly stored?: StoredTable },
  buildDay: string,
): Promise<{ readonly plan: ModelPlan; readonly warnings: readonly string[] }> {
  const { dialect } = site;
  const { writtenRelation, columns, partitionColumns, comment } = table;
  const typed: Source = { relation: table.relation, isTextFile: false, columns, partitionColumns, comment };
  const source = writtenRelation ? { ...typed, relation: writtenRelation, isTextFile: true, isCurrent: true } : typed;
  const declared = planModel(dialect, written, source, buildDay);
  const outgrown = found && source.isTextFile ? await outgrownFields(site, declared, source, found) : [];
  const model = withoutTypes(declared.model, outgrown);
  const types = stored && (await widenedTypes(site, planModel(dialect, model, source, buildDay), stored));
  const expressionTypes = await askExpressionTypes(site, planModel(dialect, model, source, buildDay, { types }));
  const planned = planModel(dialect, model, source, buildDay, { types, expressionTypes });
  const printedAs = stored && source.isTextFile ? printedColumns(planned, stored) : undefined;
  const plan = stored ? withColumns({ ...planned, printedAs }, retiredColumns(planned, stored)) : planned;
  const warnings = outgrown.map(
    ({ name, type }) =>
      `${model.name}: ${name} has outgrown its type ${type.sql}, and needs ${fieldNamed(plan.fields, name).type.sql}. No key changes. Remove its "type" from the spec.`,
  );
  const readsTyped = source.isTextFile && typedRowsSuffice(plan, source);
  return { plan: readsTyped ? { ...plan, source: readSource(dialect, typed, buildDay) } : plan, warnings };
}

function keyChange(model: string, cause: string): KeyprobeError {
  return new KeyprobeError(
    `The spec would change the stored surrogate keys of ${model}: ${cause}. Undo the change, or build it anew with --full-refresh, which drops the history that its source no longer has.`,
  );
}

function refuseOtherKeyColumns(name: string, stored: StoredTable, wanted: readonly string[]): void {
  const [before, after] = [keyColumns(stored.state), wanted.map((column) => column.toLowerCase())];
  if (JSON.stringify(before) === JSON.stringify(after)) return;
  throw keyChange(name, `they hash ${columnList(before)}, and would hash ${columnList(after)}`);
}

/** One file must not be read day-first on one day and month-first on the next. */
export function refuseOtherDayOrder({ model, fields }: ModelPlan, { state }: StoredTable): void {
  for (const [name, before] of state.dayOrders ?? []) {
    const today = fields.find((field) => field.name === name)?.dayOrder ?? before;
    if (today === before) continue;
    throw new KeyprobeError(
      `The dates in ${name} were ${before} when ${model.name} was built, and are ${today} now. Fix ${model.source}, or settle it with a "format" for the column.`,
    );
  }
}

/** Where a key column's type or format has changed, the stored rows show whether their keys would. */
export async function refuseKeyChange(site: Site, plan: ModelPlan, stored: StoredTable): Promise<void> {
  const state = stateOf(plan, new Map());
  refuseOtherKeyColumns(plan.model.name, stored, keyColumns(state));
  const respelled = keyColumns(state).filter((_, index) => state.key[index]?.[1] !== stored.state.key[index]?.[1]);
  if (respelled.length === 0) return;
  for (const [index, { name, type, rule, hashedAsWritten }] of plan.businessKey.entries()) {
    // The stored value no longer shows how the source spells it.
    const [before = ''] = stored.state.key[index]?.[1].split(' ') ?? [];
    const takesSpelling = type.kind === 'text' && (rule.type !== undefined || hashedAsWritten);
    if (takesSpelling && !['integer', 'text', 'written'].includes(before)) {
      throw keyChange(plan.model.name, `${name} was hashed as a ${before}, and would be hashed as it is spelled`);
    }
  }
  const built = readStored(plan, stored);
  // A file's dates stay dates in a column that has become a timestamp.
  const storedKind = plan.history?.hashedAsWritten && built.inputs.get(plan.history.name)?.type;
  const history = plan.history && storedKind ? { ...plan.history, type: storedKind } : plan.history;
  const fields = plan.fields.map((field) => (field === plan.history && history ? history : field));
  const changed = await runCount(site, queryText(countChangedKeys({ ...plan, fields, history }, built)));
  if (changed === 0) return;
  const cause = `${columnList(respelled)} has another type or format, which gives ${counted(changed, 'row')} another key`;
  throw keyChange(plan.model.name, cause);
}

/** The part of a plan that children need of a parent that is not selected. Its source is not read. */
export function planBuiltParent(site: Site, model: Model, stored: StoredTable, buildDay: string): ModelPlan {
  const { businessKey, history, partition } = model;
  refuseOtherKeyColumns(model.name, stored, [...businessKey, ...(history ? [history.column ?? 'snapshot_date'] : [])]);
  const used = [...businessKey, history?.column, partition].map((name) => name?.toLowerCase());
  const isUsed = (name: string): boolean => name !== buildDayField && used.includes(name.toLowerCase());
  const formats = [...model.columns]
    .filter(([name]) => isUsed(name))
    .map(([name, rule]) => [name, { format: rule.format, name: rule.name }] as const);
  const columns = sourceColumnsOf(stored).filter(({ name }) => isUsed(name));
  const keysOnly = { ...model, foreignKeys: [], columns: new Map(formats) };
  return planModel(site.dialect, keysOnly, { relation: '', isTextFile: false, columns }, buildDay);
}
