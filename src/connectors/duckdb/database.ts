import { createRequire } from 'node:module';
import type { DuckDBConnection } from '@duckdb/node-api';
import pLimit from 'p-limit';
import { duckdb } from '../../dialects/duckdb.js';
import { KeyprobeError, messageOf } from '../../errors.js';
import type { ConnectOptions, Row } from '../connection.js';
import type { ScratchFolder } from './scratch-folder.js';

export interface Database {
  run(sql: string, signal?: AbortSignal): Promise<Row[]>;
  close(): Promise<void>;
}

export async function openDatabase(options: ConnectOptions, scratch: ScratchFolder): Promise<Database> {
  const { DuckDBInstance }: typeof import('@duckdb/node-api') = createRequire(import.meta.url)('@duckdb/node-api');
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    temp_directory: scratch.newFile('-spill'),
    ...(options.memoryLimit && { memory_limit: options.memoryLimit }),
  });
  const first = await instance.connect();
  await first.run("set global TimeZone = 'UTC'");
  let use = '';
  if (options.db !== undefined) {
    try {
      await first.run(`attach ${duckdb.string(options.db)} (type duckdb${options.writable ? '' : ', read_only'})`);
    } catch (error) {
      throw new KeyprobeError(messageOf(error));
    }
    const names = await first.runAndReadAll('select database_name from duckdb_databases() where path is not null');
    use = `use ${duckdb.name(String(names.getRows()[0]?.[0]))}`;
    await first.run(use);
  }
  const idle: DuckDBConnection[] = [first];
  const limit = pLimit(3);
  async function runNow(sql: string, signal?: AbortSignal): Promise<Row[]> {
    signal?.throwIfAborted();
    let connection = idle.pop();
    if (!connection) {
      connection = await instance.connect();
      if (use) await connection.run(use);
    }
    const held = connection;
    const timer = setInterval(() => signal?.aborted && held.interrupt(), 20);
    try {
      const result = await held.runAndReadAll(sql);
      return result.getRows().map((row) => row.map((value) => (value === null ? null : String(value))));
    } catch (error) {
      await held.run('rollback').catch(() => {});
      signal?.throwIfAborted();
      throw new KeyprobeError(messageOf(error));
    } finally {
      clearInterval(timer);
      idle.push(held);
    }
  }
  return {
    run: (sql, signal) => limit(runNow, sql, signal),
    async close() {
      for (const connection of idle) connection.closeSync();
      instance.closeSync();
    },
  };
}
