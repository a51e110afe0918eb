import type { ColumnType } from '../../dialects/column-type.js';
import type { ModellingDialect, TableShape } from '../../dialects/modelling/modelling-dialect.js';
import type { OutputColumn } from '../../spec/output-columns.js';
import type { ColumnRule, Model } from '../../spec/spec-schema.js';
import type { Input } from '../sql/convert.js';

/** A source column, as a model works with it. */
export interface Field {
  readonly name: string;
  /** Makes the names of helper columns. */
  readonly position: number;
  /** As the built table stores it. */
  readonly type: ColumnType;
  readonly rule: ColumnRule;
  /** The type of the rule's expression. Where no engine could be asked, it is taken to be the column's own. */
  readonly cleanedType: ColumnType;
  readonly cleanedTypeIsAssumed?: boolean;
  /** The built column that holds the source's value. */
  readonly holder: string;
  /** How a text file's own rows show that its dates are spelled, where the spec does not say. */
  readonly dayOrder?: 'day-first' | 'month-first';
  /** Keys hash the text that a file has for it, whatever type today's rows give it. */
  readonly hashedAsWritten: boolean;
}

/** A relation read as a model's fields: its source, or a table built from it. */
export interface Reading {
  readonly kind: 'source' | 'text-file' | 'built';
  readonly relation: string;
  /** By field name. A field that is missing reads as NULL. */
  readonly inputs: ReadonlyMap<string, Input>;
  /** Built columns that are taken as they are, by their planned name. */
  readonly carried: ReadonlyMap<string, string>;
}

export interface Link {
  /** The built column that holds the parent's key. */
  readonly column: string;
  readonly parent: string;
  readonly fields: readonly Field[];
  readonly asOf?: Field;
  readonly maxOrphans?: number;
}

/** `retired` is a column that the source has lost. Its stored values stay. */
export type PlannedColumn = { readonly type: ColumnType; readonly comment?: string } & (
  | OutputColumn
  | {
      readonly kind: 'retired';
      readonly name: string;
      /** The source column whose values it holds, or from which `rule` made it. */
      readonly lostSource: string;
      readonly rule?: string;
    }
);

/** All that decides a model's SQL. */
export interface ModelPlan {
  readonly dialect: ModellingDialect;
  /** With column names as the source spells them. */
  readonly model: Model;
  readonly source: Reading;
  readonly fields: readonly Field[];
  readonly businessKey: readonly Field[];
  readonly history?: Field;
  readonly loadDate?: Field;
  readonly links: readonly Link[];
  /** The name of the surrogate key. */
  readonly key: string;
  /** In stored order. */
  readonly columns: readonly PlannedColumn[];
  /** The built column by which the table is partitioned. */
  readonly partition?: string;
  /** A text file's column, and its earlier type: the text of rows from that time is printed, not as it was written. */
  readonly printedAs?: readonly [column: string, type: string][];
}

/** A plan with the table that it builds, whose comment also depends on the parents' plans. */
export interface TablePlan extends ModelPlan {
  readonly shape: TableShape;
}

/** The field that stands in for the date of a snapshot with no date column. */
export const buildDayField = 'keyprobe_snapshot_date';

export function fieldNamed(fields: readonly Field[], name: string): Field {
  const field = fields.find((candidate) => candidate.name === name);
  if (!field) throw new Error(`The plan has no field ${name}`);
  return field;
}

/** The built column that holds a field's value after its rule. */
export function valueColumn({ name, rule, holder }: Field): string {
  return name === buildDayField ? holder : (rule.name ?? name);
}

/** Whether one surrogate key can arrive in two load dates. */
export function mayRepeat({ loadDate, history, businessKey }: ModelPlan): boolean {
  return loadDate !== undefined && loadDate !== history && !businessKey.includes(loadDate);
}

/** Engines fold the case of names, or ignore it. */
export function findNamed<Item extends { readonly name: string }>(
  items: readonly Item[],
  name: string,
): Item | undefined {
  return items.find((item) => item.name.toLowerCase() === name.toLowerCase());
}

export const latestViewName = (model: string): string => `${model}_latest`;
export const rejectsTableName = (model: string): string => `${model}_rejects`;
