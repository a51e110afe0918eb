import { dirname, relative, resolve, sep } from 'node:path';
import { isOnDisk, looksLikePath } from '../connectors/duckdb/files/locate-files.js';
import type { TableReport } from '../result/report.js';
import type { Model } from './spec-schema.js';

/** The folder that a spec's file sources are relative to. A spec with no path stands in the current one. */
export function specFolder(specPath: string | undefined): string {
  return specPath === undefined ? resolve() : dirname(resolve(specPath));
}

/** The path of a model's source, where that is a file or a folder. Beside a database, a bare word is a table. */
export function sourcePath(model: Model, folder: string, hasDatabase: boolean): string | undefined {
  return hasDatabase && !looksLikePath(model.source) ? undefined : resolve(folder, model.source);
}

/** A report does not tell whether a source that could not be opened is a file. */
function isFile({ source, sourceKind }: TableReport): boolean {
  return sourceKind === undefined ? source !== undefined && isOnDisk(source) : sourceKind === 'file';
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

export function isLostFile({ source }: Model, folder: string): boolean {
  return looksLikePath(source) && !isOnDisk(resolve(folder, source));
}
