import type { Field, ModelPlan, Reading } from '../plan/model-plan.js';
import { type Conversion, convert } from './convert.js';
import { hashParts, keyText, type Value } from './key-text.js';
import { aliased, parenthesised, select, userSql, where } from './layout.js';
import { dayOf, historyText, isGiven, readDayPlainly, readTime, toTimestamp } from './times.js';

// A reading's rows, with each field under its source name and in its stored type. A user's SQL sees just that, and
// every helper column starts with `keyprobe_`.

/** The load dates to build, as SQL for dates. An end that is left out is open. */
export interface LoadRange {
  readonly from?: string;
  readonly to?: string;
}

export const inputColumn = (field: Field): string => `keyprobe_input_${field.position}`;
export const carriedColumn = (plan: ModelPlan, name: string): string =>
  `keyprobe_stored_${plan.columns.findIndex((column) => column.name === name)}`;

export function fieldValue({ dialect }: ModelPlan, field: Field): Value {
  return { sql: dialect.name(field.name), type: field.type };
}

/** A field in a table that has the plan's columns. */
export function storedValue({ dialect }: ModelPlan, field: Field, alias?: string): Value {
  return { sql: `${alias ? `${alias}.` : ''}${dialect.name(field.holder)}`, type: field.type };
}

/** Such a column still hashes a number by the recipe: 7.00 is 7. */
export function isKeyWidenedToText({ businessKey }: ModelPlan, field: Field): boolean {
  const { type, rule, hashedAsWritten } = field;
  return type.kind === 'text' && rule.type === undefined && !hashedAsWritten && businessKey.includes(field);
}

export function conversionOf(plan: ModelPlan, reading: Reading, field: Field, inputSql?: string): Conversion {
  const input = reading.inputs.get(field.name);
  if (!input) return { sql: `cast(null as ${field.type.sql})` };
  const value = { ...input, sql: inputSql ?? input.sql };
  if (isKeyWidenedToText(plan, field)) return { sql: keyText(plan.dialect, value) };
  return convert(plan.dialect, value, field.type, field.rule.format);
}

/** A table that has the plan's columns, read back as its source. */
export function readBuilt(plan: ModelPlan, relation: string): Reading {
  const inputs = new Map(plan.fields.map((field) => [field.name, storedValue(plan, field)]));
  return { kind: 'built', relation, inputs, carried: new Map([[plan.key, plan.dialect.name(plan.key)]]) };
}

export function isWritten(reading: Reading, field: Field): boolean {
  return reading.kind === 'text-file' && field.hashedAsWritten;
}

/** A field's text in a key. */
export function partText(plan: ModelPlan, reading: Reading, field: Field): string {
  return isWritten(reading, field) && field.type.kind !== 'text'
    ? inputColumn(field)
    : keyText(plan.dialect, fieldValue(plan, field));
}

export function fieldTime(plan: ModelPlan, field: Field, value = fieldValue(plan, field)): string {
  return readTime(plan.dialect, value, field.rule.format);
}

/** What a load replaces as a whole: a partition's time, or the day of a timestamp. */
export function loadTime(plan: ModelPlan, field: Field, value = fieldValue(plan, field)): string {
  const time = fieldTime(plan, field, value);
  return field.type.kind === 'timestamp' ? toTimestamp(plan.dialect, dayOf(time)) : time;
}

/** Reading a time from text takes long SQL, so `selectRows` does it once. */
export function timeColumn(plan: ModelPlan, field: Field): string {
  return needsReading(field) ? `keyprobe_time_${field.position}` : fieldTime(plan, field);
}

function needsReading({ type }: Field): boolean {
  return type.kind !== 'date' && type.kind !== 'timestamp';
}

function historyPart(plan: ModelPlan, reading: Reading, field: Field): string {
  // A file's column becomes a timestamp as soon as one row has a time of day. The rows with none remain dates.
  const asText = isWritten(reading, field) && field.type.kind === 'timestamp';
  if (!asText) return historyText(plan.dialect, fieldValue(plan, field), timeColumn(plan, field), field.rule.format);
  const { dialect } = plan;
  const time = timeColumn(plan, field);
  const hasClock = dialect.matches(inputColumn(field), ':|^ *[0-9]{14} *$');
  return `case when ${hasClock} then ${dialect.timestampText(time)} else ${dialect.text(dayOf(time))} end`;
}

export function businessKeyHash(plan: ModelPlan, reading: Reading): string {
  return hashParts(
    plan.dialect,
    plan.businessKey.map((field) => partText(plan, reading, field)),
  );
}

/** The recipe's key for a row of `selectRows`. */
export function surrogateKey(plan: ModelPlan, reading: Reading): string {
  const parts = plan.businessKey.map((field) => partText(plan, reading, field));
  return hashParts(plan.dialect, plan.history ? [...parts, historyPart(plan, reading, plan.history)] : parts);
}

/** Holds for the asked load dates. One that cannot be read passes too, so that the validation meets it. */
export function inRange(plan: ModelPlan, range: LoadRange, value?: Value): string | undefined {
  const { loadDate } = plan;
  if (!loadDate || (range.from === undefined && range.to === undefined)) return undefined;
  const given = value ?? fieldValue(plan, loadDate);
  const day = given.type.kind === 'date' ? given.sql : dayOf(fieldTime(plan, loadDate, given));
  const { from, to } = range;
  const test = from === to ? `= ${from}` : from && to ? `between ${from} and ${to}` : from ? `>= ${from}` : `<= ${to}`;
  if (!needsReading(loadDate)) return `${day} ${test}`;
  const marker = given.type.kind === 'text' && plan.dialect.nullPartition?.(given.type);
  const isNotNull = marker ? `${isGiven(given)} and ${given.sql} <> ${plan.dialect.string(marker)}` : isGiven(given);
  const exact = `coalesce(${day} ${test}, ${isNotNull})`;
  // Hive prunes no partition by a condition that has a CASE, so it gets a looser one too.
  const plain = plan.dialect.engine === 'hive' && readDayPlainly(plan.dialect, given, loadDate.rule.format);
  return plain ? `(not ${plain.applies} or coalesce(${plain.day} ${test}, true)) and ${exact}` : exact;
}

/** Whether a user's SQL may name any of the reading's fields. */
function hasUserFilter(plan: ModelPlan, reading: Reading): boolean {
  return reading.kind !== 'built' && plan.model.where !== undefined;
}

/** The `needed` fields in their types. `withInputs` also gives those fields' values as they came. */
export function selectTyped(
  plan: ModelPlan,
  reading: Reading,
  needed: readonly Field[],
  withInputs: readonly Field[],
): string {
  const fields = plan.fields.filter((field) => needed.includes(field) || hasUserFilter(plan, reading));
  const terms = [
    ...fields.map((field) => aliased(conversionOf(plan, reading, field).sql, plan.dialect.name(field.name))),
    ...withInputs.map((field) => `${reading.inputs.get(field.name)?.sql} as ${inputColumn(field)}`),
    ...[...reading.carried].map(([name, sql]) => `${sql} as ${carriedColumn(plan, name)}`),
  ];
  return select(terms, `from ${reading.relation} keyprobe_source`);
}

/** The rows to load. `timed` are the fields that are used as times, and `needed` all that are used. */
export function selectRows(
  plan: ModelPlan,
  reading: Reading,
  range: LoadRange,
  timed: readonly Field[],
  needed = plan.fields,
): string {
  const keyFields = new Set([...plan.businessKey, plan.history, ...plan.links.flatMap((link) => link.fields)]);
  const written = needed.filter(
    (field) => keyFields.has(field) && isWritten(reading, field) && field.type.kind !== 'text',
  );
  const typed = selectTyped(plan, reading, needed, written);
  const times = [...new Set(timed)].filter(needsReading);
  const filter = where([inRange(plan, range), hasUserFilter(plan, reading) && userSql(plan.model.where ?? '')]);
  if (times.length === 0 && filter === undefined) return typed;
  return select(
    ['keyprobe_typed.*', ...times.map((field) => `${fieldTime(plan, field)} as ${timeColumn(plan, field)}`)],
    `from ${parenthesised(typed)} keyprobe_typed`,
    filter,
  );
}
