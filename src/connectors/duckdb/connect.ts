import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseColumnType } from '../../dialects/column-type.js';
import { duckdb } from '../../dialects/duckdb.js';
import { KeyprobeError } from '../../errors.js';
import type { Connection, ConnectOptions, RunSql, Table, TableRef } from '../connection.js';
import { matchTables } from '../match-tables.js';
import { openDatabase } from './database.js';
import { createScratchFolder } from './scratch-folder.js';

const fileTable = (source: string): TableRef => ({ name: basename(source).replace(/\.[^.]*$/, ''), source });

export async function connectDuckDb(options: ConnectOptions): Promise<Connection> {
  const scratch = createScratchFolder();
  const database = await openDatabase(options, scratch);
  const query: Connection['query'] = async (sql, signal) => ({ rows: await database.run(sql, signal) });

  async function locateOne(pattern: string, run: RunSql): Promise<TableRef[]> {
    if (existsSync(pattern)) {
      if (!statSync(pattern).isDirectory()) return [fileTable(pattern)];
      return readdirSync(pattern)
        .filter((name) => /\.(csv|parquet)$/.test(name))
        .map((name) => fileTable(join(pattern, name)));
    }
    if (options.db === undefined) throw new KeyprobeError(`There is no file or folder ${pattern}.`);
    const names = (await run('show tables')).map(([name]) => String(name));
    return matchTables(pattern, names, options.db).map((name) => ({ name, source: name }));
  }

  async function describe(table: TableRef, run: RunSql): Promise<Table> {
    const isFile = existsSync(table.source);
    const path = duckdb.string(table.source);
    const relation = isFile ? `(from ${path})` : duckdb.name(table.source);
    const rows = await run(`describe from ${relation}`);
    return {
      ...table,
      relation,
      ...(isFile && { files: [table.source], portableRelation: relation }),
      ...(table.source.endsWith('.csv') && { writtenRelation: `read_csv(${path}, all_varchar = true)` }),
      columns: rows.map(([name, type]) => ({ name: String(name), type: parseColumnType(String(type)) })),
      partitionColumns: [],
    };
  }

  return {
    dialect: duckdb,
    label: options.db ?? 'files',
    defaultConcurrency: 2,
    query,
    execute: query,
    async locate(patterns, run) {
      return (await Promise.all((patterns.length > 0 ? patterns : ['*']).map((one) => locateOne(one, run)))).flat();
    },
    describe,
    listPartitions: async () => [],
    async close() {
      await database.close();
      scratch.remove();
    },
  };
}
