import { isTime, textType } from '../../dialects/modelling/types.js';
import { columnList } from '../../wording.js';
import { type Field, type Link, type ModelPlan, mayRepeat, type Reading, valueColumn } from '../plan/model-plan.js';
import { codeText, expressionLoses, isOneOf, timesCleanedValue } from './column-rules.js';
import { storedType } from './convert.js';
import { isWholeFloat } from './key-text.js';
import { countWhere, parenthesised, select, userSql, where } from './layout.js';
import {
  conversionOf,
  fieldTime,
  inputColumn,
  inRange,
  isKeyWidenedToText,
  type LoadRange,
  loadTime,
  selectTyped,
  storedValue,
} from './rows.js';
import { isGiven } from './times.js';

/** One count that a validation takes. */
export type Check = {
  /** Its column in the validation's result. */
  readonly name: string;
  /** An aggregate over its scan. */
  readonly count: string;
  /** An aggregate that gives one of the counted values. */
  readonly example?: string;
} & (
  | { readonly kind: 'rows' | 'null-keys' | 'duplicates' | 'filtered' | 'rejected' | 'no-load-date' }
  | { readonly kind: 'repeated' | 'displaced' | 'differing' | 'emptied' | 'rekeyed' | 'vanished' | 'stranded' }
  | { readonly kind: 'two-spellings' }
  | {
      readonly kind: 'bad-time' | 'bad-float' | 'lossy' | 'merged' | 'lossy-expression' | 'rounded';
      readonly field: Field;
    }
  | { readonly kind: 'unlabelled' | 'third-value'; readonly field: Field }
  | { readonly kind: 'orphans'; readonly link: Link }
);

/** Counts that share one pass. `from` is what follows FROM, filters included. */
export interface Scan {
  readonly from: string;
  readonly checks: readonly Check[];
}

export function keyFields({ businessKey, history }: ModelPlan): Field[] {
  return history ? [...businessKey, history] : [...businessKey];
}

function counting(plan: ModelPlan, condition: string, value: string): Pick<Check, 'count' | 'example'> {
  return { count: countWhere(condition), example: `min(case when ${condition} then ${plan.dialect.text(value)} end)` };
}

function badTimes(plan: ModelPlan): Check[] {
  const used = new Set([plan.history, plan.loadDate, ...plan.links.map(({ asOf }) => asOf)]);
  return plan.fields
    .filter((field) => !isTime(field.type) && (used.has(field) || field.rule.format !== undefined))
    .map((field) => {
      const cleaned = { sql: plan.dialect.name(valueColumn(field)), type: field.cleanedType };
      const readsCleaned =
        timesCleanedValue(field) && !used.has(field) && !field.rule.codes?.size && !field.rule.trueWhen;
      const value = readsCleaned ? cleaned : storedValue(plan, field);
      const unreadable = `${isGiven(value)} and ${fieldTime(plan, field, value)} is null`;
      return {
        kind: 'bad-time',
        field,
        name: `bad_times_${field.position + 1}`,
        ...counting(plan, unreadable, value.sql),
      };
    });
}

function keyIsGiven(plan: ModelPlan): string {
  const parts = plan.businessKey.map((field) => `${storedValue(plan, field).sql} is not null`);
  return [...parts, ...(plan.history ? [isGiven(storedValue(plan, plan.history))] : [])].join(' and ');
}

/** Counts of values that new rules can find wrong, in a table that has the plan's columns. */
export function valueScan(plan: ModelPlan, table: string): Scan {
  const orphans = plan.links.map((link, index): Check => {
    const values = link.fields.map((field) => storedValue(plan, field));
    const orphan = [`${plan.dialect.name(link.column)} is null`, ...values.map(({ sql }) => `${sql} is not null`)];
    return { kind: 'orphans', link, name: `orphans_${index + 1}`, count: countWhere(orphan.join(' and ')) };
  });
  return {
    from: table,
    checks: [{ kind: 'rows', name: 'loaded_rows', count: 'count(*)' }, ...badTimes(plan), ...orphans],
  };
}

function badFloats(plan: ModelPlan, field: Field, value: string, among: string): Check {
  const counts = counting(plan, `${among} and not ${isWholeFloat(value)}`, value);
  return { kind: 'bad-float', field, name: `bad_floats_${field.position + 1}`, ...counts };
}

function rowScan(plan: ModelPlan, stage: string): Scan {
  const { loadDate } = plan;
  const checks: Check[] = [...valueScan(plan, stage).checks];
  checks.push({ kind: 'null-keys', name: 'null_keys', count: countWhere(`not coalesce(${keyIsGiven(plan)}, false)`) });
  if (loadDate && loadDate !== plan.history) {
    const missing = `not coalesce(${isGiven(storedValue(plan, loadDate))}, false)`;
    checks.push({ kind: 'no-load-date', name: 'no_load_date', count: countWhere(missing) });
  }
  for (const field of plan.fields) {
    const value = storedValue(plan, field);
    const { codes, expression } = field.rule;
    if (field.type.kind === 'float' && plan.businessKey.includes(field)) {
      checks.push(badFloats(plan, field, value.sql, `${value.sql} is not null`));
    }
    if (codes?.size) {
      // After an expression, a code with no label is known by having kept its own text.
      const label = { sql: plan.dialect.name(valueColumn(field)), type: storedType(plan.dialect, textType) };
      const [read, known] = expression ? [label, [...codes.values()]] : [value, [...codes.keys()]];
      const counts = counting(plan, `not (${isOneOf(plan, read, known)})`, label.sql);
      checks.push({ kind: 'unlabelled', field, name: `unlabelled_${field.position + 1}`, ...counts });
    }
  }
  return { from: stage, checks };
}

function duplicateScan(plan: ModelPlan, stage: string): Scan {
  const { history, loadDate, dialect } = plan;
  // A file's times and dates are hashed as they are written, so only the key tells two spellings apart.
  const byValue = plan.businessKey.every(
    ({ type, hashedAsWritten }) => !hashedAsWritten || ['integer', 'text'].includes(type.kind),
  );
  const time = (field: Field, read: typeof loadTime): string => {
    const value = storedValue(plan, field);
    // Digits have one spelling for each time, and one that cannot be read must not pass for a duplicate.
    if (isTime(field.type)) return read(plan, field, value);
    return field.type.kind === 'text' ? `coalesce(${dialect.text(read(plan, field, value))}, ${value.sql})` : value.sql;
  };
  const identity = [
    ...(byValue ? plan.businessKey.map((field) => storedValue(plan, field).sql) : [dialect.name(plan.key)]),
    ...(history ? [time(history, fieldTime)] : []),
    ...(loadDate && mayRepeat(plan) ? [time(loadDate, loadTime)] : []),
  ];
  const terms = identity.map((part, index) => `${part} as part_${index + 1}`);
  const groups = select(
    ['count(*) as copies', ...terms],
    `from ${stage}`,
    `where ${keyIsGiven(plan)}`,
    `group by ${identity.join(', ')}`,
    'having count(*) > 1',
  );
  const shown = plan.businessKey.map(({ type }, index) => codeText(plan, { sql: `part_${index + 1}`, type }));
  const example = byValue ? `min(concat_ws(', ', ${shown.join(', ')}))` : undefined;
  const check: Check = { kind: 'duplicates', name: 'duplicates', count: 'coalesce(sum(copies - 1), 0)', example };
  return { from: `${parenthesised(groups)} repeated`, checks: [check] };
}

/** Beside the values that mean true, the commonest other is taken to mean false. Any further one is counted. */
function thirdValueScan(plan: ModelPlan, stage: string, field: Field): Scan {
  const { sql } = storedValue(plan, field);
  const isFalse = `where ${sql} is not null and not ${plan.dialect.name(valueColumn(field))}`;
  const groups = select(['count(*) as copies'], `from ${stage}`, isFalse, `group by ${sql}`);
  const count = 'coalesce(sum(copies) - max(copies), 0)';
  return {
    from: `${parenthesised(groups)} false_values`,
    checks: [{ kind: 'third-value', field, name: `third_values_${field.position + 1}`, count }],
  };
}

/** What only the rows as they came can show: those that `where` leaves out, and values that a type would change. */
export function inputScan(plan: ModelPlan, reading: Reading, range: LoadRange): Scan {
  const filter = reading.kind === 'built' || plan.model.where === undefined ? undefined : userSql(plan.model.where);
  const passing = (condition: string): string => (filter ? `${filter} and ${condition}` : condition);
  const checks: Check[] = filter
    ? [{ kind: 'filtered', name: 'filtered_rows', count: `count(*) - ${countWhere(filter)}` }]
    : [];
  const converted: Field[] = [];
  for (const field of plan.fields) {
    const [input, typed, suffix] = [inputColumn(field), plan.dialect.name(field.name), field.position + 1];
    if (field.cleanedTypeIsAssumed) {
      const count = countWhere(passing(expressionLoses(plan, field)));
      checks.push({ kind: 'lossy-expression', field, name: `misfit_results_${suffix}`, count });
    }
    if (isKeyWidenedToText(plan, field) && reading.inputs.get(field.name)?.type.kind === 'float') {
      converted.push(field);
      checks.push(badFloats(plan, field, input, passing(`${input} is not null`)));
    }
    const { loses } = conversionOf(plan, reading, field, input);
    if (loses === undefined) continue;
    converted.push(field);
    checks.push({ kind: 'lossy', field, name: `misfits_${suffix}`, ...counting(plan, passing(loses), input) });
    if (
      plan.businessKey.includes(field) &&
      field.type.kind !== 'integer' &&
      !isTime(field.type) &&
      !field.hashedAsWritten
    ) {
      const distinct = (value: string): string =>
        `count(distinct case when ${passing(`${typed} is not null`)} then ${value} end)`;
      checks.push({
        kind: 'merged',
        field,
        name: `merged_${suffix}`,
        count: `${distinct(input)} - ${distinct(typed)}`,
      });
    }
  }
  const runsUserSql = checks.some(({ kind }) => kind === 'lossy-expression');
  const needed = plan.fields.filter(
    (field) => runsUserSql || field === plan.loadDate || plan.businessKey.includes(field),
  );
  const typed = `${parenthesised(selectTyped(plan, reading, needed, converted))} keyprobe_typed`;
  return { from: [typed, where([inRange(plan, range)])].filter(Boolean).join('\n'), checks };
}

/** Trino reads a Hive catalog's timestamps to the millisecond unless the session says otherwise. No row is read. */
function precisionScan(plan: ModelPlan): Scan {
  const { dialect, source } = plan;
  const checks = keyFields(plan).flatMap((field): Check[] => {
    const input = source.inputs.get(field.name);
    if (dialect.engine !== 'trino' || input?.type.kind !== 'timestamp' || (input.type.precision ?? 3) <= 3) return [];
    const count = `case when typeof(max(${input.sql})) = 'timestamp(3)' then 1 else 0 end`;
    return [{ kind: 'rounded', field, name: `rounded_${field.position + 1}`, count }];
  });
  return { from: `${source.relation} keyprobe_source\nwhere false`, checks };
}

/** The validation of a model's stage by itself. */
export function stageScans(plan: ModelPlan, stage: string, range: LoadRange, rejects?: string): Scan[] {
  return [
    rowScan(plan, stage),
    duplicateScan(plan, stage),
    ...plan.fields.filter(({ rule }) => rule.trueWhen).map((field) => thirdValueScan(plan, stage, field)),
    inputScan(plan, plan.source, range),
    precisionScan(plan),
    ...(rejects
      ? [{ from: rejects, checks: [{ kind: 'rejected', name: 'rejected_rows', count: 'count(*)' } as const] }]
      : []),
  ];
}

/** One row with each check's count under its name, then its example where it has one. */
export function selectCounts(scans: readonly Scan[], withExamples: boolean): string {
  const terms = ({ name, count, example }: Check): (readonly [string, string])[] =>
    example && withExamples
      ? [
          [count, name],
          [example, `${name}_example`],
        ]
      : [[count, name]];
  const used = scans.filter(({ checks }) => checks.length > 0);
  const passes = used.map(({ from, checks }, index) => {
    const counts = checks.flatMap(terms).map(([sql, name]) => `${sql} as ${name}`);
    return `${parenthesised(select(counts, `from ${from}`))} pass_${index + 1}`;
  });
  const names = used.flatMap(({ checks }) => checks.flatMap(terms)).map(([, name]) => name);
  return select(names, `from ${passes.join('\ncross join ')}`);
}

export function keyList(plan: ModelPlan): string {
  return columnList(
    keyFields(plan).map((field) => (field === plan.history && !plan.model.history?.column ? field.holder : field.name)),
  );
}
