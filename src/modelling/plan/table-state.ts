import { createHash } from 'node:crypto';
import { z } from 'zod';
import { isTime } from '../../dialects/modelling/types.js';
import { KeyprobeError } from '../../errors.js';
import { changesValue } from '../../spec/output-columns.js';
import {
  buildDayField,
  type Field,
  fieldNamed,
  type ModelPlan,
  type PlannedColumn,
  type TablePlan,
} from './model-plan.js';

// A built table's comment ends with a mark. It says that keyprobe may replace the table, and by which rules the stored
// rows were made. A comment moves with its table through a rename, so the two can never disagree.
// Every later release must read format 1: add optional fields, or a new format beside it.

const format = 1;
const markPattern = /\[keyprobe:(\d+):([\w-]*)\]/;
// What only a table's past can tell stands before the mark, which generated SQL must be able to predict.
const pastPattern = /\[keyprobe-printed:([\w-]*)\] \[keyprobe:[^\]]*\]$/;

const stateSchema = z.object({
  /** The parts of the surrogate key in order: the source column, and how its text is made. */
  key: z.array(z.tuple([z.string(), z.string()])).default([]),
  partition: z.string().optional(),
  /** Built column, source column: where a source's value is kept under another name. */
  holders: z.array(z.tuple([z.string(), z.string()])).default([]),
  /** Built column, its source column or '', and a digest of its rule: for each column that a rule makes. */
  rules: z.array(z.tuple([z.string(), z.string(), z.string()])).default([]),
  /** The built columns whose source column is gone. */
  retired: z.array(z.string()).default([]),
  /** Source column, and the order of day and month that its file showed. */
  dayOrders: z.array(z.tuple([z.string(), z.string()])).optional(),
  /** Source column, and the type that it had before it became text. */
  printedAs: z.array(z.tuple([z.string(), z.string()])).optional(),
  /** A digest of all else that shaped the table or view. */
  digest: z.string().default(''),
});

export type TableState = z.output<typeof stateSchema>;

/** `parentKey` of each model that is built or about to be, by name. */
export type ParentKeys = ReadonlyMap<string, string>;

export function digestOf(content: unknown): string {
  return createHash('sha1').update(JSON.stringify(content)).digest('hex').slice(0, 10);
}

// Base64 passes unchanged through every engine's way of printing a comment.
const encode = (content: unknown): string => Buffer.from(JSON.stringify(content)).toString('base64url');
const decode = (text: string): object => JSON.parse(Buffer.from(text, 'base64url').toString());

export function markedComment(description: string, { printedAs, ...state }: Partial<TableState>): string {
  const past = printedAs?.length ? ` [keyprobe-printed:${encode(printedAs)}]` : '';
  return `${description}${past} [keyprobe:${format}:${encode(state)}]`;
}

/** Undefined for a table that keyprobe did not build. */
export function readState(table: string, comment: string | undefined): TableState | undefined {
  const [, version, encoded] = [...(comment ?? '').matchAll(new RegExp(markPattern, 'g'))].at(-1) ?? [];
  if (encoded === undefined) return undefined;
  if (Number(version) > format) {
    throw new KeyprobeError(`${table} was built by a newer keyprobe (format ${version}). Upgrade keyprobe.`);
  }
  try {
    const past = comment?.match(pastPattern)?.[1];
    return stateSchema.parse({ ...decode(encoded), printedAs: past ? decode(past) : undefined });
  } catch {
    return undefined;
  }
}

function keyParts({ businessKey, history }: ModelPlan): TableState['key'] {
  const spelling = (field: Field): string => (field.hashedAsWritten ? 'written' : field.type.kind);
  const part = (field: Field, how: string): [string, string] => [field.name.toLowerCase(), how];
  const parts = businessKey.map((field) => part(field, [spelling(field), ...formatOf(field, true)].join(' ')));
  return history ? [...parts, part(history, ['time', spelling(history), ...formatOf(history)].join(' '))] : parts;
}

function formatOf({ rule, type }: Field, onlyIfConverted = false): string[] {
  return rule.format === undefined || (onlyIfConverted && !(rule.type && isTime(type))) ? [] : [rule.format];
}

function ruleOf(plan: ModelPlan, column: PlannedColumn, parents: ParentKeys): unknown {
  if (column.kind === 'foreign-key') {
    const link = plan.links.find((candidate) => candidate.column === column.name);
    const asOf = link?.asOf && [link.asOf.name, link.asOf.rule.format];
    return [
      column.foreignKey.columns,
      column.foreignKey.model,
      asOf,
      parents.get(column.foreignKey.model),
      plan.model.partition,
    ];
  }
  if (column.kind === 'business-key') return column.kind;
  if (!('source' in column) || column.kind === 'original') return undefined;
  const { rule } = fieldNamed(plan.fields, column.source);
  if (column.kind !== 'value') return [column.kind, rule.format, rule.expression];
  return changesValue(rule) ? [[...(rule.codes ?? [])].sort(), rule.trueWhen, rule.expression] : undefined;
}

/** What a child's foreign keys depend on. */
export function parentKey(parent: ModelPlan | TableState): string {
  const key = 'model' in parent ? keyParts(parent) : parent.key;
  return digestOf([key, parent.partition !== undefined]);
}

function holdersOf(plan: ModelPlan): TableState['holders'] {
  const retired = plan.columns.flatMap((column) => (column.kind === 'retired' && !column.rule ? column : []));
  const holders: TableState['holders'] = [
    ...plan.fields.map(({ holder, name }): [string, string] => [holder, name]),
    ...retired.map(({ name, lostSource }): [string, string] => [name, lostSource]),
  ];
  return holders.filter(([holder, source]) => holder !== source);
}

export function stateOf(plan: ModelPlan, parents: ParentKeys): TableState {
  const dayOrders = plan.fields.flatMap(({ name, dayOrder }): [string, string][] =>
    dayOrder ? [[name, dayOrder]] : [],
  );
  return {
    key: keyParts(plan),
    partition: plan.partition,
    holders: holdersOf(plan),
    rules: plan.columns.flatMap((column): TableState['rules'] => {
      if (column.kind === 'retired') return column.rule ? [[column.name, column.lostSource, column.rule]] : [];
      const rule = ruleOf(plan, column, parents);
      const source = 'source' in column ? column.source : '';
      return rule === undefined ? [] : [[column.name, source, digestOf(rule)]];
    }),
    retired: plan.columns.flatMap(({ kind, name }) => (kind === 'retired' ? name : [])),
    ...(dayOrders.length > 0 && { dayOrders }),
    printedAs: plan.printedAs && [...plan.printedAs],
    digest: digestOf([
      plan.model.description,
      plan.dialect.engine !== 'duckdb' && (plan.dialect.destination.storage ?? 'parquet'),
      plan.columns.map(({ name, type, comment }) => [name.toLowerCase(), type.sql, comment]),
    ]),
  };
}

export function withShape(plan: ModelPlan, parents: ParentKeys): TablePlan {
  const { name, description = `Built from ${plan.model.source}.` } = plan.model;
  const comment = markedComment(description, stateOf(plan, parents));
  return { ...plan, shape: { name, comment, columns: plan.columns, partition: plan.partition } };
}

/** The source columns of a key, as a message names them. */
export function keyColumns({ key }: TableState): string[] {
  return key.map(([name]) => (name === buildDayField ? 'snapshot_date' : name));
}
