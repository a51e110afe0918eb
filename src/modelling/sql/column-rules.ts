import type { ColumnType } from '../../dialects/column-type.js';
import { isTime } from '../../dialects/modelling/types.js';
import type { Field, ModelPlan } from '../plan/model-plan.js';
import { keyText, type Value } from './key-text.js';
import { indent, userSql } from './layout.js';
import { fieldTime, fieldValue, timeColumn } from './rows.js';

/** A value as the text that codes are compared with. */
export function codeText({ dialect }: ModelPlan, value: Value): string {
  const text = keyText(dialect, value);
  return value.type.kind === 'float' ? `coalesce(${text}, ${dialect.text(value.sql)})` : text;
}

/** A code as `codeText` spells the value that it names. */
function codeLiteral({ dialect }: ModelPlan, code: string, { kind }: ColumnType): string {
  if (kind === 'boolean') return dialect.string({ 1: 'true', 0: 'false' }[code] ?? code.toLowerCase());
  return dialect.string(kind === 'decimal' || kind === 'float' ? code.replace(/\.0*$|(\.\d*?)0+$/, '$1') : code);
}

export function isOneOf(plan: ModelPlan, value: Value, codes: readonly string[]): string {
  return `${codeText(plan, value)} in (${codes.map((code) => codeLiteral(plan, code, value.type)).join(', ')})`;
}

/** A boolean column that has become text holds its truth values in any case. */
function spellings(values: readonly string[], { kind }: ColumnType): readonly string[] {
  const cases = [
    ['true', 'True', 'TRUE'],
    ['false', 'False', 'FALSE'],
  ];
  return kind === 'text'
    ? [...new Set(values.flatMap((value) => cases.find((all) => all.includes(value)) ?? value))]
    : values;
}

/** What `codes` and `trueWhen` read: the cleaned value where there is an expression. */
function cleanedValue(plan: ModelPlan, field: Field): Value {
  const { expression } = field.rule;
  return expression === undefined ? fieldValue(plan, field) : { sql: userSql(expression), type: field.cleanedType };
}

/** A field's value after its rule, for a row of `selectRows`. */
export function ruledValue(plan: ModelPlan, field: Field): string {
  const { codes, trueWhen, expression } = field.rule;
  const value = cleanedValue(plan, field);
  if (trueWhen) return `coalesce(${isOneOf(plan, value, spellings(trueWhen, value.type))}, false)`;
  if (!codes?.size) return expression === undefined ? value.sql : `cast(${value.sql} as ${value.type.sql})`;
  const text = codeText(plan, value);
  const cases = [...codes].map(
    ([code, label]) => `when ${codeLiteral(plan, code, value.type)} then ${plan.dialect.string(label)}`,
  );
  return `case ${text}\n${indent([...cases, `else ${text}`].join('\n'))}\nend`;
}

/** Whether date and time keys follow the cleaned value, as where a rule turns a placeholder into NULL. */
export function timesCleanedValue({ rule, cleanedType }: Field): boolean {
  return rule.expression !== undefined && (isTime(cleanedType) || rule.format !== undefined);
}

/** The time behind a field's date and time keys. */
export function calendarTime(plan: ModelPlan, field: Field): string {
  const followsRule = timesCleanedValue(field) && field !== plan.loadDate;
  return followsRule ? fieldTime(plan, field, cleanedValue(plan, field)) : timeColumn(plan, field);
}

/** Holds where an expression gives a value that its column's type would change. For SQL written with no connection. */
export function expressionLoses(plan: ModelPlan, field: Field): string {
  const { sql, type } = cleanedValue(plan, field);
  return `${sql} is not null and not coalesce(${plan.dialect.tryCast(sql, type.sql)} = ${sql}, false)`;
}
