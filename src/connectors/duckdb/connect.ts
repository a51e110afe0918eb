import { duckdb } from '../../dialects/duckdb.js';
import { KeyprobeError } from '../../errors.js';
import type { Connection, ConnectOptions, RunSql, TableRef } from '../connection.js';
import { describeInDatabase, locateInDatabase } from './catalog.js';
import { describeFiles } from './files/describe-files.js';
import { isOnDisk, locateFiles, looksLikePath } from './files/locate-files.js';
import { listFolderPartitions } from './files/partitions.js';
import { openInstance } from './open-instance.js';
import { createPool } from './pool.js';
import { createScratchFolder } from './scratch-folder.js';

/** Beside a database, a bare word is a table even if a folder has the same name. */
function isFileBesideDatabase(pattern: string): boolean {
  return looksLikePath(pattern) && isOnDisk(pattern);
}

async function locateInBoth(db: string, patterns: readonly string[], run: RunSql): Promise<TableRef[]> {
  const paths = patterns.filter(isFileBesideDatabase);
  const names = patterns.filter((pattern) => !paths.includes(pattern));
  if (paths.length > 0 && names.length === 0) return locateFiles(paths);
  try {
    return [...(await locateInDatabase(db, names, run)), ...locateFiles(paths)];
  } catch (error) {
    // For a mistyped path, the nearest file helps more than the nearest table.
    locateFiles(names.filter(looksLikePath));
    throw error;
  }
}

export async function connectDuckDb(options: ConnectOptions): Promise<Connection> {
  const { db } = options;
  const scratch = createScratchFolder();
  const instance = await openInstance(options, scratch.spillPath).catch((error) => {
    scratch.remove();
    throw error;
  });
  const pool = createPool(instance);
  const signal = AbortSignal.any([pool.closing, ...(options.signal ? [options.signal] : [])]);
  let loads = 0;

  return {
    dialect: duckdb,
    label: db ?? 'files',
    defaultConcurrency: 2,
    query: async (sql, abort) => ({ rows: await pool.query(sql, abort) }),
    execute: async (sql, abort) => ({ rows: await pool.execute(sql, abort) }),
    async locate(patterns, run) {
      if (db !== undefined) return locateInBoth(db, patterns, run);
      if (patterns.length > 0) return locateFiles(patterns);
      throw new KeyprobeError('Name a file or a folder to read, or a database with --db.');
    },
    async describe(table, run) {
      if (db !== undefined && !isFileBesideDatabase(table.source)) return describeInDatabase(db, table, run);
      const { encoding = options.encoding, sheet = options.sheet } = table;
      const scratchTable = `memory.main.keyprobe_file_${++loads}`;
      return describeFiles(table, { run, scratch, scratchTable, signal, encoding, sheet });
    },
    listPartitions: async (table) => listFolderPartitions(table),
    close: () => pool.close().finally(scratch.remove),
  };
}
