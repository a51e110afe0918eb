import type { Column, PartitionColumn } from '../../connectors/connection.js';
import { nullPartitionLiteral } from '../../connectors/null-partition.js';
import { type ColumnType, parseColumnType } from '../../dialects/column-type.js';
import type { ModellingDialect } from '../../dialects/modelling/modelling-dialect.js';
import { booleanType, dateType, integerType, isExactNumber, isTime, textType } from '../../dialects/modelling/types.js';
import { KeyprobeError } from '../../errors.js';
import { changesValue, type OutputColumn, outputColumns, refuseCollision } from '../../spec/output-columns.js';
import type { ColumnRule, Model } from '../../spec/spec-schema.js';
import { columnList } from '../../wording.js';
import { type Input, storedType } from '../sql/convert.js';
import {
  buildDayField,
  type Field,
  fieldNamed,
  type Link,
  type ModelPlan,
  type PlannedColumn,
  type Reading,
} from './model-plan.js';
import { resolveColumns } from './resolve-names.js';

export interface SourceColumn extends Column, Pick<Input, 'fromWritten'> {}

export interface Source {
  readonly relation: string;
  /** The relation gives each column as text, and `columns` has the types that the text fits today. */
  readonly isTextFile: boolean;
  /** The rows were read just now, so their text is known to fit those types. */
  readonly isCurrent?: boolean;
  readonly columns: readonly SourceColumn[];
  readonly partitionColumns?: readonly PartitionColumn[];
  readonly comment?: string;
}

/** What only an engine or a built table can tell. Maps are by source column. */
export interface Findings {
  /** Types that hold the stored values too, for columns with no `type` in the spec. */
  readonly types?: ReadonlyMap<string, ColumnType>;
  readonly expressionTypes?: ReadonlyMap<string, ColumnType>;
}

function workingType(model: Model, source: Source, column: SourceColumn): ColumnType {
  const rule = model.columns.get(column.name);
  if (rule?.type !== undefined) {
    const declared = parseColumnType(rule.type);
    // Engines, and sessions of one engine, give the same column different lengths and precisions.
    const onlySpelled = !isExactNumber(declared) && declared.kind !== 'float' && declared.kind === column.type.kind;
    return onlySpelled && !source.isTextFile ? column.type : declared;
  }
  if (!source.isTextFile) return column.type;
  // An id or a code is its spelling: as a number, 1.10 would later meet 1.1.
  const ids = [...model.businessKey, ...model.foreignKeys.flatMap(({ columns }) => columns)];
  const isCoded = rule?.expression === undefined && changesValue(rule);
  const losesSpelling = ['decimal', 'float', 'boolean'].includes(column.type.kind);
  const isSpelling = losesSpelling && (isCoded || ids.includes(column.name));
  return isSpelling || (rule?.format !== undefined && column.fromWritten) ? textType : column.type;
}

function dayOrderOf({ format = '' }: SourceColumn, rule: ColumnRule): Field['dayOrder'] {
  if (rule.format !== undefined) return undefined;
  return /^d+\WM\b/.test(format) ? 'day-first' : /^M\Wd/.test(format) ? 'month-first' : undefined;
}

function planFields(dialect: ModellingDialect, model: Model, source: Source, findings: Findings): Field[] {
  const fields = source.columns.map((column, position): Field => {
    const rule = model.columns.get(column.name) ?? {};
    const name = rule.name ?? column.name;
    const type = storedType(dialect, findings.types?.get(column.name) ?? workingType(model, source, column));
    const cleanedType = findings.expressionTypes?.get(column.name);
    return {
      name: column.name,
      position,
      type,
      rule,
      cleanedType: cleanedType ? storedType(dialect, cleanedType) : type,
      cleanedTypeIsAssumed: rule.expression !== undefined && !cleanedType,
      holder: changesValue(rule) ? `original_${name}` : name,
      dayOrder: source.isTextFile ? dayOrderOf(column, rule) : undefined,
      hashedAsWritten: source.isTextFile && rule.type === undefined,
    };
  });
  if (model.history === undefined || model.history.column !== undefined) return fields;
  const buildDay = { name: buildDayField, position: fields.length, type: dateType, holder: 'snapshot_date' };
  return [...fields, { ...buildDay, rule: {}, cleanedType: dateType, hashedAsWritten: false }];
}

function refuseUnfitTypes(model: Model, keys: readonly Field[], times: readonly (Field | undefined)[]): void {
  for (const { name, type } of keys) {
    if (type.kind !== 'nested' && type.kind !== 'other') continue;
    throw new KeyprobeError(
      `${model.name} cannot use "${name}" in a key: engines have no common text for ${type.sql}. Choose other columns, or give it "type: varchar".`,
    );
  }
  for (const field of times) {
    if (!field || isTime(field.type) || isExactNumber(field.type) || ['text', 'float'].includes(field.type.kind))
      continue;
    throw new KeyprobeError(
      `${model.name} cannot read "${field.name}" as a time, since it is ${field.type.sql}. Name a date or timestamp column, or one that spells a time.`,
    );
  }
}

function refuseUnfitNames(
  { engine, destination }: ModellingDialect,
  model: Model,
  columns: readonly OutputColumn[],
): void {
  const unfit = columns.find(({ name }) => /[\s,;=(){}]/.test(name));
  if (engine !== 'hive' || destination.storage === 'orc' || !unfit) return;
  throw new KeyprobeError(
    `Hive cannot write a Parquet column named "${unfit.name}". Give it another "name" in ${model.name}, or set "storage: orc".`,
  );
}

function valueType({ rule, cleanedType }: Field): ColumnType {
  if (rule.codes?.size) return textType;
  return rule.trueWhen ? booleanType : cleanedType;
}

function describeColumn(
  model: Model,
  column: OutputColumn,
  fields: readonly Field[],
  source: Source,
): Pick<PlannedColumn, 'type' | 'comment'> {
  const parts = [...model.businessKey, ...(model.history ? [model.history.column ?? 'snapshot_date'] : [])];
  switch (column.kind) {
    case 'surrogate-key':
      return { type: textType, comment: `Surrogate key: the hash of ${columnList(parts)}.` };
    case 'business-key':
      return { type: textType, comment: `The hash of the business key ${columnList(model.businessKey)}.` };
    case 'foreign-key':
      return { type: textType, comment: `The row of ${column.foreignKey.model}. NULL where there is none.` };
    case 'snapshot-date':
      return { type: dateType, comment: 'The day on which this snapshot was built.' };
    case 'date-key':
      return { type: integerType, comment: `The day of ${column.source}, in dim_date.` };
    case 'time-key':
      return { type: integerType, comment: `The second of ${column.source}, in dim_time.` };
    case 'original':
      return { type: fieldNamed(fields, column.source).type, comment: `${column.source} as the source has it.` };
    case 'value': {
      const field = fieldNamed(fields, column.source);
      const comment = field.rule.description ?? source.columns[field.position]?.comment;
      return { type: valueType(field), comment };
    }
  }
}

export function readSource(dialect: ModellingDialect, source: Source, buildDay: string, loadDate?: string): Reading {
  const inputs = new Map<string, Input>([[buildDayField, { sql: buildDay, type: dateType }]]);
  for (const { name, type, fromWritten } of source.columns) {
    // Hive's metastore fails on the filter for a range of load dates if NULLIF is in it, so that filter has its own test.
    const marker = name !== loadDate && nullPartitionLiteral(dialect, { name, type }, source.partitionColumns);
    const sql = marker ? `nullif(${dialect.name(name)}, ${marker})` : dialect.name(name);
    inputs.set(
      name,
      source.isTextFile
        ? { sql, type: textType, fromWritten, fits: source.isCurrent ? type : undefined }
        : { sql, type },
    );
  }
  return { kind: source.isTextFile ? 'text-file' : 'source', relation: source.relation, inputs, carried: new Map() };
}

/** A timestamp would give a partition to each instant, so its date key stands in. */
function partitionColumn(loadDate: Field, columns: readonly OutputColumn[]): string {
  const dateKey = columns.find((column) => column.kind === 'date-key' && column.source === loadDate.name);
  return loadDate.type.kind === 'timestamp' && dateKey ? dateKey.name : loadDate.holder;
}

/** `buildDay` is SQL for the date of a snapshot that has no date column. */
export function planModel(
  dialect: ModellingDialect,
  written: Model,
  source: Source,
  buildDay: string,
  findings: Findings = {},
): ModelPlan {
  const names = source.columns.map(({ name }) => name);
  const model = { ...resolveColumns(written, names), description: written.description ?? source.comment };
  const fields = planFields(dialect, model, source, findings);
  const field = (name: string): Field => fieldNamed(fields, name);
  const outputs = outputColumns(model, fields.slice(0, names.length));
  refuseCollision(model, outputs);
  refuseUnfitNames(dialect, model, outputs);

  const businessKey = model.businessKey.map(field);
  const history = model.history && field(model.history.column ?? buildDayField);
  const loadDate = model.partition === undefined ? undefined : field(model.partition);
  const links = outputs.flatMap((column): Link[] => {
    if (column.kind !== 'foreign-key') return [];
    const { columns, model: parent, asOf, maxOrphans } = column.foreignKey;
    return [
      { column: column.name, parent, fields: columns.map(field), asOf: asOf ? field(asOf) : history, maxOrphans },
    ];
  });
  refuseUnfitTypes(
    model,
    [...businessKey, ...links.flatMap((link) => link.fields)],
    [history, loadDate, ...links.map(({ asOf }) => asOf), ...fields.filter(({ rule }) => rule.format)],
  );

  const partition = loadDate && partitionColumn(loadDate, outputs);
  const columns = outputs.map((column): PlannedColumn => {
    const { type, comment } = describeColumn(model, column, fields, source);
    return { ...column, type: storedType(dialect, type), comment };
  });
  const key = outputs[0]?.name ?? '';
  const plan = { dialect, model, fields, businessKey, history, loadDate, links, key, partition, columns };
  return withColumns({ ...plan, source: readSource(dialect, source, buildDay, model.partition) }, []);
}

/** The plan with more columns. A Hive table has its partition column last. */
export function withColumns(plan: ModelPlan, added: readonly PlannedColumn[]): ModelPlan {
  const rank = ({ name }: PlannedColumn): number => Number(plan.dialect.engine !== 'duckdb' && name === plan.partition);
  return { ...plan, columns: [...plan.columns, ...added].sort((left, right) => rank(left) - rank(right)) };
}
