import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { quote } from './cache.js';
import { withSession } from './sides/session.js';

export const engineNames = ['duckdb', 'trino', 'spark'];

export const serverUrl = (engine) => process.env[`KEYPROBE_TEST_${engine.toUpperCase()}`];

export function schemaUrl(engine, schema) {
  const url = new URL(serverUrl(engine));
  url.pathname = url.pathname.replace(/[^/]*$/, schema);
  return url.href;
}

export function onServer(engine, statements) {
  return withSession({ engine, db: serverUrl(engine) }, async (run) => {
    let rows;
    for (const sql of statements) rows = await run(sql);
    return { rows };
  });
}

function externalTable(engine, name, { columns, path }) {
  const location = quote(pathToFileURL(dirname(path)).href);
  if (engine === 'spark') return `create table if not exists ${name} using parquet location ${location}`;
  const definitions = columns.map((column) => `${column.name} ${column.type}`).join(', ');
  return `create table if not exists ${name} (${definitions}) with (format = 'PARQUET', external_location = ${location})`;
}

const registered = new Set();

/**
 * Makes tables of one group readable on an engine.
 * Gives what keyprobe is pointed at (`db` and `sources`), and for SQL each table's `relation` and `columns`.
 */
export async function placeTables({ engine, cache, files = 'parquet' }, tables) {
  const described = [];
  for (const table of tables) {
    const path = await cache[engine === 'duckdb' ? files : 'parquet'](table);
    described.push({ ...table, path, columns: await cache.columns(table) });
  }
  if (engine === 'duckdb') {
    const placed = described.map((table) => ({ ...table, source: table.path, relation: quote(table.path) }));
    return { engine, sources: placed.map(({ source }) => source), tables: placed };
  }
  const schema = `keyprobe_bench_sf${String(cache.scale).replace('.', '_')}_${tables[0].group}`;
  const placed = described.map((table) => ({ ...table, source: table.name, relation: `${schema}.${table.name}` }));
  const fresh = placed.filter(({ relation }) => !registered.has(`${engine} ${relation}`));
  await onServer(engine, [
    `create schema if not exists ${schema}`,
    ...fresh.map((table) => externalTable(engine, table.relation, table)),
  ]);
  for (const { relation } of fresh) registered.add(`${engine} ${relation}`);
  return { engine, db: schemaUrl(engine, schema), sources: placed.map(({ source }) => source), tables: placed };
}
