import { join } from 'node:path';
import { connect } from '../../src/connectors/connect.js';
import { dialects } from '../../src/dialects/index.js';
import { profile } from '../../src/profiling/profile.js';
import { scratchFolder } from './cli.js';

/** Saves DuckDB queries, by table name, as Parquet files in a new folder. */
export async function parquetFolder(queries) {
  const folder = scratchFolder();
  const connection = await connect({});
  try {
    for (const [name, sql] of Object.entries(queries)) {
      await connection.execute(`copy (${sql}) to ${dialects.duckdb.string(join(folder, `${name}.parquet`))}`);
    }
  } finally {
    await connection.close();
  }
  return folder;
}

/** The tables' reports, by name. */
export async function profileQueries(queries, options = {}) {
  const report = await profile({ tables: [await parquetFolder(queries)], ...options });
  return Object.fromEntries(report.tables.map((table) => [table.name, table]));
}

export async function profileQuery(name, sql, options = {}) {
  return (await profileQueries({ [name]: sql }, options))[name];
}
