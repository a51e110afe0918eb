import { dirname, relative, sep } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { duckdb } from '../../../dialects/duckdb.js';
import { nullPartitionFolder } from '../../../dialects/hive.js';
import { KeyprobeError } from '../../../errors.js';
import type { Row, Table } from '../../connection.js';

/** A column that is held in the names of folders. */
export interface FolderColumn {
  readonly name: string;
  readonly type: 'bigint' | 'date' | 'varchar';
  readonly hasNullWord: boolean;
}

// DuckDB used to write this instead. It is NULL only among numbers or dates, where it cannot be a value.
const nullWord = 'NULL';

export function isPartitionFolder(name: string): boolean {
  return /^[^=]+=[^=]*$/.test(name);
}

function partitionValue(folderName: string): string | null {
  const value = folderName.slice(folderName.indexOf('=') + 1);
  return value === nullPartitionFolder ? null : percentDecode(value);
}

/** The `name=value` folders on the way to a file. */
export function partitionFolders(path: string): string[] {
  return dirname(path).split(sep).filter(isPartitionFolder);
}

/** For each file, the values of its innermost `depth` partition folders. */
function partitionsOf(files: readonly string[], depth: number): Row[] {
  if (depth === 0) return [];
  return files.map((file) => partitionFolders(file).slice(-depth).map(partitionValue));
}

export function listFolderPartitions({ files = [], columns, partitionColumns }: Table): Row[] {
  const isText = partitionColumns.map(
    ({ name }) => columns.find((column) => column.name === name)?.type.kind === 'text',
  );
  const rows = partitionsOf(files, isText.length).map((row) =>
    row.map((value, index) => (value === nullWord && !isText[index] ? null : value)),
  );
  return [...new Map(rows.map((row) => [JSON.stringify(row), row])).values()];
}

/** Only a type's own spelling is given that type, so `07` and `2021-1-1` stay text. */
function typeOf(values: readonly string[]): FolderColumn['type'] {
  if (values.length === 0) return 'varchar';
  if (values.every((value) => /^(0|-?[1-9]\d{0,17})$/.test(value))) return 'bigint';
  const isDate = (value: string): boolean => /^[1-9]/.test(value) && new Date(value).toJSON()?.slice(0, 10) === value;
  return values.every(isDate) ? 'date' : 'varchar';
}

export function folderColumns(root: string, files: readonly string[]): FolderColumn[] {
  const namesOf = (file: string): string[] =>
    partitionFolders(relative(root, file)).map((folder) => folder.slice(0, folder.indexOf('=')));
  const [first] = files;
  if (first === undefined) return [];
  const names = namesOf(first);
  const stray = files.find((file) => namesOf(file).join('/') !== names.join('/'));
  if (stray !== undefined) {
    throw new KeyprobeError(`${first} and ${stray} are not in the same kind of partition folder. Move one of them.`);
  }
  const partitions = partitionsOf(files, names.length);
  return names.map((name, index) => {
    const values = partitions.flatMap((row) => row[index] ?? []);
    return { name, type: typeOf(values.filter((value) => value !== nullWord)), hasNullWord: values.includes(nullWord) };
  });
}

/** A select item that gives a folder's column its type. DuckDB still prunes files through the cast. */
export function folderColumnValue({ name, type, hasNullWord }: FolderColumn): string {
  const column = duckdb.name(name);
  const text = hasNullWord ? `nullif(${column}, '${nullWord}')` : column;
  return type === 'varchar' ? column : `cast(${text} as ${type}) as ${column}`;
}
