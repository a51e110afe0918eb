import { statSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import type { DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { duckdb } from '../../dialects/duckdb.js';
import { KeyprobeError, messageOf } from '../../errors.js';
import type { ConnectOptions } from '../connection.js';
import { startInMemory } from './driver.js';

export interface OpenInstance {
  readonly instance: DuckDBInstance;
  readonly first: DuckDBConnection;
  /** Opens one more connection, set up like the first. */
  connect(): Promise<DuckDBConnection>;
}

/** The name that DuckDB gives a file's catalog, which the file's own views may use. */
export function catalogOf(db: string): string {
  const stem = /[^.]+/.exec(basename(db))?.[0] ?? 'db';
  return /^(main|memory|system|temp)$/i.test(stem) ? `${stem}_db` : stem;
}

const attachFaults: readonly (readonly [RegExp, (db: string) => string])[] = [
  [/database does not exist/, (db) => `There is no DuckDB file ${db}. Check its path; a server needs a URL.`],
  [/not a valid DuckDB/, (db) => `${db} is not a DuckDB file. To read a data file, name it without --db.`],
  [/lock on file|another process/, (db) => `${db} is locked by another program. Close that one, or use a copy.`],
  [/Permission denied|Read-only file/, (db) => `${db} cannot be opened. Check the rights to it and to its folder.`],
];

async function attach(connection: DuckDBConnection, db: string, writable: boolean): Promise<void> {
  const path = resolve(db);
  try {
    if (writable) await mkdir(dirname(path), { recursive: true });
    // DuckDB refuses the empty file that a full disk or mktemp leaves behind.
    if (writable && statSync(path, { throwIfNoEntry: false })?.size === 0 && statSync(path).isFile()) await rm(path);
    const options = writable ? 'type duckdb' : 'type duckdb, read_only';
    await connection.run(`attach ${duckdb.string(path)} as ${duckdb.name(catalogOf(db))} (${options})`);
  } catch (error) {
    const cause = messageOf(error);
    const explain = attachFaults.find(([sign]) => sign.test(cause))?.[1];
    throw new KeyprobeError(`${explain?.(db) ?? `Cannot open ${db}.`} (${cause})`);
  }
}

async function limitMemory(connection: DuckDBConnection, limit: string): Promise<void> {
  await connection.run(`set memory_limit = ${duckdb.string(limit)}`).catch(() => {
    throw new KeyprobeError(`"${limit}" is not a memory limit that DuckDB can keep. Give one such as 2GB.`);
  });
}

/** The instance is in memory and the user's file is attached to it, so that loaded files never land in that file. */
export async function openInstance(options: ConnectOptions, spillPath: string | undefined): Promise<OpenInstance> {
  const { db, memoryLimit, writable = false } = options;
  const instance = await startInMemory({
    autoinstall_known_extensions: 'false',
    temp_directory: spillPath ?? '',
  });
  const enter = async (connection: DuckDBConnection): Promise<DuckDBConnection> => {
    if (db !== undefined) await connection.run(`use ${duckdb.name(catalogOf(db))}.main`);
    return connection;
  };
  const first = await instance.connect();
  try {
    await first.run("set global TimeZone = 'UTC'; set global Calendar = 'gregorian'");
    if (memoryLimit !== undefined) await limitMemory(first, memoryLimit);
    if (db !== undefined) await attach(first, db, writable);
    return { instance, first: await enter(first), connect: () => instance.connect().then(enter) };
  } catch (error) {
    first.closeSync();
    instance.closeSync();
    throw error;
  }
}
