import { basename, relative, resolve, sep } from 'node:path';
import { duckdb } from '../../../dialects/duckdb.js';
import { KeyprobeError } from '../../../errors.js';
import { foldName } from './column-names.js';
import { type FileFormat, formatOf } from './file-format.js';
import { refuseTableFormats, statOf, walkFolder } from './folder.js';
import { missingPath, rootOf } from './locate-files.js';
import { type FolderColumn, folderColumns, isPartitionFolder } from './partitions.js';

/** The files of one table. */
export interface FileSet {
  /** The file or folder, as the user spelled it. */
  readonly root: string;
  /** Absent where no file has any bytes. */
  readonly format?: FileFormat;
  readonly files: readonly string[];
  /** A DuckDB glob for exactly these files. SQL that is kept then also reads those that arrive later. */
  readonly glob?: string;
  readonly folderColumns: readonly FolderColumn[];
}

function escapeGlob(path: string): string {
  return path.replace(/[*?[]/g, '[$&]');
}

function globFor(root: string, files: readonly string[], others: readonly string[]): string | undefined {
  const shapeOf = (path: string): string => {
    const folders = relative(root, path).split(sep).slice(0, -1);
    const patterns = folders.map((name) =>
      isPartitionFolder(name) ? `${escapeGlob(name.split('=')[0] ?? '')}=*` : '[!._]*',
    );
    return [...patterns, `[!._~]*${/\.\w+(\.gz)?$/.exec(basename(path))?.[0] ?? ''}`].join('/');
  };
  const [shape = '', ...otherShapes] = new Set(files.map(shapeOf));
  const takesOthers = shape.endsWith('*') ? others.length > 0 : others.some((path) => shapeOf(path) === shape);
  const missesSome = files.some((file) => basename(file).startsWith('~'));
  return otherShapes.length > 0 || takesOthers || missesSome ? undefined : `${escapeGlob(resolve(root))}/${shape}`;
}

export function findFileSet(source: string): FileSet {
  const root = rootOf(source);
  const stats = statOf(root);
  if (!stats) throw missingPath(root);
  if (stats.isFile()) return { root, format: formatOf(root), files: [root], folderColumns: [] };
  if (!stats.isDirectory()) {
    throw new KeyprobeError(
      `${root} is a pipe or a device, which cannot be read twice. Save its rows to a file first.`,
    );
  }
  refuseTableFormats(root);
  const found = walkFolder(root);
  const formats = found.files.map(formatOf);
  const files = found.files.filter((_, index) => formats[index] !== undefined);
  const [format, rival] = new Set(formats.filter((one) => one !== undefined));
  if (rival !== undefined) {
    throw new KeyprobeError(
      `${root} mixes ${format} and ${rival} files, so it is not one table. Name the folder itself to read each file as a table.`,
    );
  }
  const others = [...found.others, ...found.files.filter((_, index) => formats[index] === undefined)];
  return { root, format, files, glob: globFor(root, files, others), folderColumns: folderColumns(root, files) };
}

/** The first argument of a DuckDB reader for some of a set's files, or for copies of them. */
export function pathsArgument(paths: readonly string[], set: FileSet): string {
  const isWholeSet = paths.length === set.files.length && paths.every((path, index) => path === set.files[index]);
  if (isWholeSet && set.glob !== undefined) return duckdb.string(set.glob);
  const literals = paths.map((path) => duckdb.string(escapeGlob(resolve(path))));
  return literals.length === 1 ? literals.join() : `[${literals.join(', ')}]`;
}

/** Left to itself, DuckDB takes columns from any `name=value` in a path, and reads `07` there as 7. */
export function partitionOptions(set: FileSet): string {
  return set.folderColumns.length > 0
    ? 'hive_partitioning = true, hive_types_autocast = false'
    : 'hive_partitioning = false';
}

/** A folder's column takes the place of a file's column of the same name, as it does in Hive. */
export function isFolderColumn(name: string, set: FileSet): boolean {
  return set.folderColumns.some((column) => foldName(column.name) === foldName(name));
}

/** Files may gain and lose columns over time, but those with little in common are different tables. */
export function refuseUnrelated(shapes: readonly { path: string; names: readonly string[] }[], set: FileSet): void {
  const [first, ...rest] = shapes;
  if (!first) return;
  const known = new Set(first.names.map(foldName));
  const stray = rest.find(({ names }) => {
    const shared = names.filter((name) => known.has(foldName(name))).length;
    return shared * 2 <= Math.min(names.length, known.size);
  });
  if (!stray) return;
  throw new KeyprobeError(
    `${first.path} and ${stray.path} have different columns, so ${set.root} is not one table. Name the files one by one.`,
  );
}

export const differentColumnsNote =
  'The files differ in their columns, which are matched by name. A missing one is NULL.';
