import { existsSync, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { KeyprobeError } from '../../../errors.js';
import { holdsData, readFault } from './file-format.js';
import { isPartitionFolder } from './partitions.js';

export interface FolderEntries {
  readonly files: readonly string[];
  readonly folders: readonly string[];
  /** Entries that are neither hidden nor data. */
  readonly others: readonly string[];
}

// Spark and Hive write part-00001 and 000001_0, DuckDB data_1, Trino 20210101_120000_00001_abcde_..., others a UUID.
const partName =
  /^(part[-_.](\w-)?\d|data_\d+(_\d+)*\.|0\d{5}_\d|\d{8}_\d{6}_\d{5}_|[0-9a-f]{8}-?[0-9a-f]{4}-?[0-9a-f]{4}-?[0-9a-f]{4})/i;

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch (error) {
    if (/^(ENOENT|ENOTDIR|ELOOP|ENAMETOOLONG)$/.test((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw readFault(path, error);
  }
}

/** Hadoop hides names that start with `_`, and Excel locks an open workbook with a `~$` file. */
export function visibleNames(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => !/^(\.|~\$|node_modules$)/.test(name) && (!name.startsWith('_') || isPartitionFolder(name)))
      .sort();
  } catch (error) {
    throw readFault(folder, error);
  }
}

export function readFolder(folder: string): FolderEntries {
  const entries: Record<keyof FolderEntries, string[]> = { files: [], folders: [], others: [] };
  for (const name of visibleNames(folder)) {
    const path = join(folder, name);
    const stats = statOf(path);
    // A broken link to a data file is kept, so that reading it fails aloud.
    const isData = (stats?.isFile() ?? true) && holdsData(path);
    entries[stats?.isDirectory() ? 'folders' : isData ? 'files' : 'others'].push(path);
  }
  return entries;
}

/** Every data file below a folder, and what else is there. */
export function walkFolder(folder: string, above: readonly string[] = []): Omit<FolderEntries, 'folders'> {
  const real = realpathSync(folder);
  if (above.includes(real)) return { files: [], others: [folder] };
  const { files, folders, others } = readFolder(folder);
  const below = folders.map((child) => walkFolder(child, [...above, real]));
  return {
    files: [...files, ...below.flatMap((child) => child.files)],
    others: [...others, ...below.flatMap((child) => child.others)],
  };
}

function tableFormatOf(folder: string): string | undefined {
  if (existsSync(join(folder, '_delta_log'))) return 'a Delta';
  if (existsSync(join(folder, '.hoodie'))) return 'a Hudi';
  const metadata = join(folder, 'metadata');
  const isIceberg = statOf(metadata)?.isDirectory() && visibleNames(metadata).some((name) => /\.metadata\./.test(name));
  return isIceberg ? 'an Iceberg' : undefined;
}

export function refuseTableFormats(folder: string): void {
  const format = tableFormatOf(folder);
  if (format === undefined) return;
  throw new KeyprobeError(
    `${folder} is ${format} table, whose files include rows that were replaced. Read it through its engine, with --db.`,
  );
}

/** Whether an engine wrote the folder as one table. */
export function isOneTable(folder: string, { files, folders }: FolderEntries): boolean {
  if (tableFormatOf(folder) !== undefined) return true;
  if (folders.length > 0) return folders.some((path) => isPartitionFolder(basename(path)));
  return files.length > 0 && files.every((path) => partName.test(basename(path)));
}
