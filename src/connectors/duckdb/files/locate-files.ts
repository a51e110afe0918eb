import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { KeyprobeError } from '../../../errors.js';
import { resolveName } from '../../../nearest-name.js';
import type { TableRef } from '../../connection.js';
import { matchTables } from '../../match-tables.js';
import { hasDataExtension, stemOf } from './file-format.js';
import { isOneTable, readFolder, statOf, visibleNames, walkFolder } from './folder.js';

/** `orders/**` takes every file below `orders` as one table. */
export function rootOf(source: string): string {
  return basename(source) === '**' ? dirname(source) : source;
}

export function looksLikePath(text: string): boolean {
  return text.includes('/') || text.includes(sep) || hasDataExtension(text);
}

export function isOnDisk(source: string): boolean {
  return statOf(rootOf(source)) !== undefined;
}

export function missingPath(path: string): KeyprobeError {
  if (/^\w{2,}:\/\//.test(path)) {
    return new KeyprobeError('Only local files can be read by path. Copy the file here, or name its server with --db.');
  }
  const folder = dirname(path);
  if (!statOf(folder)) return missingPath(folder);
  const place = folder === '.' ? 'the current folder' : folder;
  const names = statOf(folder)?.isDirectory() ? visibleNames(folder).filter((name) => name !== basename(path)) : [];
  try {
    const meant = resolveName(basename(path), names, 'file', place);
    return new KeyprobeError(`There is no file "${basename(path)}" in ${place}. Did you mean "${meant}"?`);
  } catch (error) {
    return error as KeyprobeError;
  }
}

function folderTable(folder: string, source: string): TableRef {
  const path = resolve(folder);
  // Spark writes orders.parquet as a folder.
  return { name: hasDataExtension(path) ? stemOf(path) : basename(path), source };
}

function subfolderTables(folder: string): TableRef[] {
  try {
    if (isOneTable(folder, readFolder(folder))) return [folderTable(folder, folder)];
    if (walkFolder(folder).files.length === 0) return [];
  } catch (error) {
    // The same fault is met again when the table is read, where it costs only that table.
    if (!(error instanceof KeyprobeError)) throw error;
  }
  return [folderTable(folder, join(folder, '**'))];
}

function tablesAt(path: string): TableRef[] {
  const root = rootOf(path);
  const stats = statOf(root);
  if (!stats) {
    const folder = dirname(path);
    if (!/[*?]/.test(basename(path)) || !statOf(folder)?.isDirectory()) throw missingPath(root);
    return matchTables(basename(path), visibleNames(folder), folder).flatMap((name) => tablesAt(join(folder, name)));
  }
  if (!stats.isDirectory()) return [{ name: stemOf(path), source: path }];
  const entries = readFolder(root);
  if (root !== path || isOneTable(root, entries)) return [folderTable(root, path)];
  const tables = [
    ...entries.files.map((file) => ({ name: stemOf(file), source: file })),
    ...entries.folders.flatMap(subfolderTables),
  ];
  if (tables.length > 0) return tables.sort((a, b) => (a.source < b.source ? -1 : 1));
  throw new KeyprobeError(`${path} holds no CSV, Parquet, JSON or xlsx files. To read another file, name it.`);
}

/** Tables that share a name get their extension, then their folder, then their whole path. */
const longerNames: readonly ((path: string) => string)[] = [
  (path) => basename(path),
  (path) => `${basename(dirname(path))}/${stemOf(path)}`,
  (path) => relative('.', path),
];

function tellApart(tables: readonly TableRef[]): TableRef[] {
  const byName = new Map<string, string[]>();
  for (const { name, source } of tables) {
    byName.set(name.toLowerCase(), [...(byName.get(name.toLowerCase()) ?? []), resolve(rootOf(source))]);
  }
  return tables.map((table) => {
    const paths = byName.get(table.name.toLowerCase()) ?? [];
    const rename = paths.length > 1 && longerNames.find((name) => new Set(paths.map(name)).size === paths.length);
    return rename ? { ...table, name: rename(resolve(rootOf(table.source))) } : table;
  });
}

export function locateFiles(paths: readonly string[]): TableRef[] {
  const tables = paths.flatMap(tablesAt);
  return tellApart([...new Map(tables.map((table) => [resolve(rootOf(table.source)), table])).values()]);
}
