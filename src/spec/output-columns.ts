import type { ColumnType } from '../dialects/column-type.js';
import { KeyprobeError } from '../errors.js';
import type { ColumnRule, ForeignKey, Model } from './spec-schema.js';

/** The tables that every build makes. */
export const calendarTables: readonly string[] = ['dim_date', 'dim_time'];

/** The names that a model takes in the target schema: its table, its latest view and its rejects table. */
export function namesTakenBy(modelName: string): string[] {
  return ['', '_latest', '_rejects'].map((suffix) => modelName.toLowerCase() + suffix);
}

export interface SourceColumn {
  readonly name: string;
  readonly type: ColumnType;
}

export type OutputColumn = { readonly name: string } & (
  | { readonly kind: 'surrogate-key' | 'business-key' | 'snapshot-date' }
  | { readonly kind: 'foreign-key'; readonly foreignKey: ForeignKey }
  | { readonly kind: 'value' | 'original' | 'date-key' | 'time-key'; readonly source: string }
);

export function stemOf(modelName: string): string {
  return modelName.replace(/^(dim|fact)_(?=.)/is, '');
}

/** Whether a rule gives a new value, so that the source's stands beside it. */
export function changesValue(rule: ColumnRule | undefined): boolean {
  return Boolean(rule?.codes?.size || rule?.trueWhen || rule?.expression);
}

/** What a column holds, where its type or its `format` says that it is a time. */
export function timeKindOf(type: ColumnType, rule: ColumnRule | undefined): 'date' | 'timestamp' | undefined {
  if (rule?.codes?.size || rule?.trueWhen) return undefined;
  if (type.kind === 'date' || type.kind === 'timestamp') return type.kind;
  if (rule?.format === undefined) return undefined;
  return /^epoch|[Hhms]/.test(rule.format.replace(/'[^']*'/g, '')) ? 'timestamp' : 'date';
}

/** The built columns that one source column gives. */
export function columnsFrom({ name: source, type }: SourceColumn, rule: ColumnRule | undefined): OutputColumn[] {
  const name = rule?.name ?? source;
  const time = timeKindOf(type, rule);
  const columns: OutputColumn[] = [{ kind: 'value', name, source }];
  if (changesValue(rule)) columns.push({ kind: 'original', name: `original_${name}`, source });
  if (time) columns.push({ kind: 'date-key', name: `${name}_date_key`, source });
  if (time === 'timestamp') columns.push({ kind: 'time-key', name: `${name}_time_key`, source });
  return columns;
}

export function foreignKeyColumn(foreignKey: ForeignKey): OutputColumn {
  return { kind: 'foreign-key', name: `${foreignKey.as ?? stemOf(foreignKey.model)}_key`, foreignKey };
}

/** A built table's columns in order. `model.columns` must spell names as `sourceColumns` does. */
export function outputColumns(model: Model, sourceColumns: readonly SourceColumn[]): OutputColumn[] {
  const stem = stemOf(model.name);
  const columns: OutputColumn[] = [{ kind: 'surrogate-key', name: `${stem}_key` }];
  if (model.businessKey.length > 1) columns.push({ kind: 'business-key', name: `${stem}_business_key` });
  columns.push(...model.foreignKeys.map(foreignKeyColumn));
  for (const column of sourceColumns) columns.push(...columnsFrom(column, model.columns.get(column.name)));
  if (model.history?.kind === 'snapshot' && model.history.column === undefined) {
    columns.push({ kind: 'snapshot-date', name: 'snapshot_date' });
  }
  return columns;
}

/** The first two columns with one name. Case does not count, as it does not in the engines. */
export function findCollision(columns: readonly OutputColumn[]): readonly [OutputColumn, OutputColumn] | undefined {
  const seen = new Map<string, OutputColumn>();
  for (const column of columns) {
    const earlier = seen.get(column.name.toLowerCase());
    if (earlier) return [earlier, column];
    seen.set(column.name.toLowerCase(), column);
  }
  return undefined;
}

function describeColumn(column: OutputColumn): string {
  if (column.kind === 'foreign-key') return `the foreign key to ${column.foreignKey.model}`;
  const kind = column.kind.replace('-', ' ');
  return 'source' in column ? `the ${kind} of column "${column.source}"` : `the ${kind}`;
}

export function refuseCollision(model: Model, columns: readonly OutputColumn[]): void {
  const pair = findCollision(columns);
  if (!pair) return;
  const renamable = pair.findLast((column) => 'source' in column);
  const remedy = renamable
    ? `Give "${renamable.source}" another name under the model's columns, as in "${renamable.source}: { name: ... }".`
    : 'Give the foreign key another stem with "as".';
  throw new KeyprobeError(
    `${model.name} would have two columns named "${pair[1].name}": ${pair.map(describeColumn).join(' and ')}. ${remedy}`,
  );
}
