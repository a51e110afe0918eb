import type { TableColumn } from '../../dialects/modelling/modelling-dialect.js';
import { KeyprobeError } from '../../errors.js';
import { type Input, isSameType, storedType } from '../sql/convert.js';
import { findNamed, type ModelPlan, type PlannedColumn, type Reading } from './model-plan.js';
import type { TableState } from './table-state.js';

// How a table that was built under an earlier spec, or from an earlier shape of the source, relates to today's plan.

export interface StoredTable {
  readonly name: string;
  readonly columns: readonly TableColumn[];
  readonly state: TableState;
}

export interface ColumnChange {
  readonly column: string;
  /** `retired`: the source no longer has it, and its stored values stay. */
  readonly change: 'added' | 'changed' | 'retyped' | 'removed' | 'retired';
}

const isSameName = (left: string, right: string): boolean => left.toLowerCase() === right.toLowerCase();

function ruleOf(state: TableState, column: string): { readonly source: string; readonly digest: string } | undefined {
  const [, source, digest] = state.rules.find(([name]) => isSameName(name, column)) ?? [];
  return source === undefined || digest === undefined ? undefined : { source, digest };
}

/** The stored columns that hold a source's values, each under its source's name. The first column is the key. */
export function sourceColumnsOf({ columns, state }: StoredTable): (TableColumn & { readonly holder: string })[] {
  return columns
    .slice(1)
    .filter(({ name }) => !ruleOf(state, name))
    .map((column) => {
      const source = state.holders.find(([holder]) => isSameName(holder, column.name))?.[1];
      return { ...column, name: source ?? column.name, holder: column.name };
    });
}

/** The stored columns whose source column is gone. */
export function retiredColumns(plan: ModelPlan, stored: StoredTable): PlannedColumn[] {
  const sources = sourceColumnsOf(stored);
  return stored.columns.flatMap(({ name, type }): PlannedColumn[] => {
    const rule = ruleOf(stored.state, name);
    const lostSource = rule?.source ?? sources.find(({ holder }) => holder === name)?.name;
    if (!lostSource || findNamed(plan.fields, lostSource)) return [];
    if (!findNamed(plan.columns, name)) {
      const comment = `Kept from ${lostSource}, which the source no longer has.`;
      return [{ kind: 'retired', name, type: storedType(plan.dialect, type), comment, lostSource, rule: rule?.digest }];
    }
    // The source renamed a column, and the spec gives it its old name: `readStored` continues it.
    if (rule || plan.fields.some(({ holder }) => isSameName(holder, name))) return [];
    throw new KeyprobeError(
      `${plan.model.name} has a stored column "${name}" whose source is gone, and the spec now makes another of that name. Rename the new one, or drop the old values with --full-refresh.`,
    );
  });
}

/** The stored rows as the plan's source. Given the plan's `state`, columns whose rule is unchanged are carried over. */
export function readStored(plan: ModelPlan, stored: StoredTable, state?: TableState): Reading {
  const { dialect } = plan;
  const sources = sourceColumnsOf(stored);
  const inputs = new Map<string, Input>();
  for (const field of plan.fields) {
    const renamed = sources.find(
      ({ name, holder }) => isSameName(holder, field.holder) && !findNamed(plan.fields, name),
    );
    const column = findNamed(sources, field.name) ?? renamed;
    if (column) inputs.set(field.name, { sql: dialect.name(column.holder), type: column.type });
  }
  const carried = new Map([[plan.key, dialect.name(stored.columns[0]?.name ?? plan.key)]]);
  for (const column of plan.columns) {
    const old = findNamed(stored.columns, column.name);
    const digest = state && ruleOf(state, column.name)?.digest;
    const isUnchanged = digest !== undefined && digest === ruleOf(stored.state, column.name)?.digest;
    if (old && isSameType(storedType(dialect, old.type), column.type) && (isUnchanged || column.kind === 'retired')) {
      carried.set(column.name, dialect.name(old.name));
    }
  }
  return { kind: 'built', relation: dialect.relation(stored.name), inputs, carried };
}

/** The text columns whose stored values were once numbers or booleans, with that type. */
export function printedColumns(plan: ModelPlan, stored: StoredTable): ModelPlan['printedAs'] {
  const { inputs } = readStored(plan, stored);
  return plan.fields.flatMap(({ name, type }): [string, string][] => {
    const old = inputs.get(name)?.type;
    const earlier = stored.state.printedAs?.find(([column]) => isSameName(column, name))?.[1];
    const printed = old && ['decimal', 'float', 'boolean'].includes(old.kind) ? old.sql : earlier;
    return type.kind === 'text' && printed ? [[name, printed]] : [];
  });
}

export function columnChanges(plan: ModelPlan, stored: StoredTable, state: TableState): ColumnChange[] {
  const changeOf = (column: PlannedColumn): ColumnChange['change'] | undefined => {
    const old = findNamed(stored.columns, column.name);
    if (!old) return 'added';
    if (column.kind === 'retired') return stored.state.retired.includes(column.name) ? undefined : 'retired';
    if (ruleOf(state, column.name)?.digest !== ruleOf(stored.state, column.name)?.digest) return 'changed';
    return isSameType(storedType(plan.dialect, old.type), column.type) ? undefined : 'retyped';
  };
  const removed = stored.columns.filter(({ name }) => !findNamed(plan.columns, name));
  return [
    ...plan.columns.flatMap((column) => {
      const change = changeOf(column);
      return change ? [{ column: column.name, change }] : [];
    }),
    ...removed.map(({ name }): ColumnChange => ({ column: name, change: 'removed' })),
  ];
}

/** Whether the stored table is what the plan would make. */
export function isUpToDate(plan: ModelPlan, stored: StoredTable, state: TableState): boolean {
  const isInOrder = plan.columns.every(({ name }, index) => isSameName(name, stored.columns[index]?.name ?? ''));
  const spelled = ({ key, partition, holders, rules, dayOrders, digest }: TableState): string =>
    JSON.stringify([key, partition, holders, rules, dayOrders, digest]);
  return isInOrder && spelled(state) === spelled(stored.state) && columnChanges(plan, stored, state).length === 0;
}
