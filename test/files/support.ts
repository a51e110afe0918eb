import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { connectDuckDb } from '../../src/connectors/duckdb/connect.js';
import { scratchFolder } from '../support/cli.js';

/** A connection that is closed when the test ends. `statements` lists what went through `run`. */
export async function open(options = {}) {
  const connection = await connectDuckDb(options);
  onTestFinished(() => connection.close());
  const statements = [];
  const query = async (sql) => (await connection.query(sql)).rows;
  const run = (sql) => {
    statements.push(sql);
    return query(sql);
  };
  return { connection, run, query, statements };
}

/** A folder with these files. `{ sql }` is saved as Parquet. */
export async function folderWith(files) {
  const folder = scratchFolder();
  const engine = Object.values(files).some(({ sql }) => sql) ? await open() : undefined;
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    if (content.sql === undefined) {
      writeFileSync(path, content);
    } else {
      await engine.query(`copy (${content.sql}) to '${path.replaceAll("'", "''")}' (format parquet)`);
    }
  }
  return folder;
}

/** Reads one table, and checks that its portable SQL gives the same rows and types on another connection. */
export async function readTable(path, options = {}) {
  const { connection, run, query, statements } = await open(options);
  const found = await connection.locate([path], run);
  expect(found).toHaveLength(1);
  const table = await connection.describe(found[0], run);
  const rows = await query(`select * from ${table.relation} as t`);
  if (table.portableRelation) {
    const other = await open();
    expect(await other.query(`select * from ${table.portableRelation} as t`)).toEqual(rows);
  }
  const written = table.writtenRelation && (await query(`select * from ${table.writtenRelation} as t`));
  if (written) expect(written).toHaveLength(rows.length);
  return {
    table,
    rows,
    written,
    names: table.columns.map(({ name }) => name),
    types: table.columns.map(({ type }) => type.sql),
    notes: (table.notes ?? []).join('\n'),
    partitions: await connection.listPartitions(table, run),
    statements,
    query,
  };
}

export async function read(content, { name = 'data.csv', ...options } = {}) {
  return readTable(join(await folderWith({ [name]: content }), name), options);
}

/** Enough rows that whatever follows them is beyond the head of the file. */
export function manyRows(line, count = 30_000) {
  return Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');
}
