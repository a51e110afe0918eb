import { existsSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { parseColumnType } from '../dialects/column-type.js';
import type { ColumnReport, TableReport } from '../result/report.js';

/** The folder that a spec's file sources are relative to. A spec with no path stands in the current one. */
export function specFolder(specPath: string | undefined): string {
  return specPath === undefined ? resolve() : dirname(resolve(specPath));
}

/** A report does not tell whether a source that could not be opened is a file. */
function isFile({ source, sourceKind }: TableReport): boolean {
  return sourceKind === undefined
    ? source !== undefined && existsSync(source.replace(/\*\*$/, ''))
    : sourceKind === 'file';
}

/** A profiled table as a spec in `folder` spells it. */
export function sourceOf(table: TableReport, folder: string): string {
  const source = table.source ?? table.name;
  return isFile(table) ? relative(folder, source).replaceAll(sep, '/') || '.' : source;
}

/** Whether a model's `source`, however its user spelled it, is this table. */
export function isSourceOf(source: string, table: TableReport, folder: string): boolean {
  const profiled = table.source ?? table.name;
  if (isFile(table)) return resolve(folder, source) === resolve(profiled);
  return source.toLowerCase() === profiled.toLowerCase();
}

export function isWorkbook({ source = '', sourceKind }: TableReport): boolean {
  return sourceKind === 'file' && /\.xls[xm]$/i.test(source);
}

export function isTextFile(table: TableReport): boolean {
  return table.sourceKind === 'file' && !isWorkbook(table) && !/\.parquet$/i.test(table.source ?? '');
}

/** Whether a key column goes without a `type`, so that `7.0` and `7` stay two keys whatever later rows bring. */
export function isHashedAsWritten({ type }: ColumnReport, { source = '', sourceKind }: TableReport): boolean {
  const isDelimited = sourceKind === 'file' && /\.(csv|tsv|txt)(\.\w+)?$/i.test(source);
  return isDelimited && ['decimal', 'float', 'boolean'].includes(parseColumnType(type).kind);
}
