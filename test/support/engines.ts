import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe } from 'vitest';
import { connect } from '../../src/connectors/connect.js';
import { parseColumnType } from '../../src/dialects/column-type.js';
import { dialects } from '../../src/dialects/index.js';

/** A KEYPROBE_TEST_ setting. Where all are required, as in CI, a missing one fails instead of skipping tests. */
export function testSetting(name) {
  const value = process.env[`KEYPROBE_TEST_${name}`];
  if (!value && process.env.KEYPROBE_TEST_REQUIRE === 'all') throw new Error(`KEYPROBE_TEST_${name} is not set`);
  return value || undefined;
}

const serverUrl = (engine) => testSetting(engine.toUpperCase());

function typeOn(engine, type) {
  if (engine === 'trino') return { timestamp: 'timestamp(6)', binary: 'varbinary' }[type] ?? type;
  if (engine === 'duckdb') return type;
  return { varchar: 'string', real: 'float' }[type] ?? type;
}

/** A schema of its own on one engine. `db` is what `--db` takes to reach it. */
async function createSandbox(engine) {
  const dialect = dialects[engine];
  const schema = `keyprobe_test_${randomBytes(5).toString('hex')}`;
  const folder = mkdtempSync(join(tmpdir(), 'keyprobe-test-'));
  const url = engine === 'duckdb' ? undefined : new URL(serverUrl(engine));
  const home = url?.href;
  if (url) url.pathname = engine === 'trino' ? `/${url.pathname.split('/')[1]}/${schema}` : `/${schema}`;
  const db = url?.href ?? join(folder, 'sandbox.duckdb');

  async function runOn(target, statements) {
    const connection = await connect({ db: target, writable: true });
    try {
      let rows = [];
      for (const sql of statements) ({ rows } = await connection.execute(sql));
      return rows;
    } finally {
      await connection.close();
    }
  }

  /** Runs statements in turn and gives the last one's rows. */
  const run = (...statements) => runOn(db, statements);

  /** `columns` maps names to types in DuckDB's spelling. */
  function createTable(name, columns, rows) {
    const types = Object.values(columns).map((type) => typeOn(engine, type));
    const definitions = Object.keys(columns).map((column, i) => `${dialect.name(column)} ${types[i]}`);
    const constant = (value, i) =>
      value === null ? `cast(null as ${types[i]})` : dialect.literal(String(value), parseColumnType(types[i]));
    const tuples = rows.map((row) => `(${row.map(constant).join(', ')})`);
    const storage = engine === 'hive' ? ' stored as parquet' : engine === 'spark' ? ' using parquet' : '';
    return run(
      `create table ${dialect.name(name)} (${definitions.join(', ')})${storage}`,
      ...(rows.length > 0 ? [`insert into ${dialect.name(name)} values ${tuples.join(', ')}`] : []),
    );
  }

  async function drop() {
    if (home) await runOn(home, [`drop schema ${schema} cascade`]);
    rmSync(folder, { recursive: true, force: true });
  }

  if (home) await runOn(home, [`create schema ${schema}`]);
  return { engine, dialect, db, schema, folder, run, createTable, drop };
}

/**
 * Defines the same tests for each engine of the running suite, or for those of them in `only`.
 * The sandbox has its `engine` and `dialect` at once, and the rest when the first test starts.
 */
export function describeEngines(title, define, only = ['duckdb', 'trino', 'spark', 'hive']) {
  const onServers = process.env.KEYPROBE_TEST_SUITE !== 'local';
  for (const engine of only) {
    const available = engine === 'duckdb' ? !onServers : onServers && serverUrl(engine);
    if (!onServers && engine !== 'duckdb') continue;
    if (onServers && engine === 'duckdb') continue;
    describe.skipIf(!available)(`${title} on ${engine}`, () => {
      const sandbox = { engine, dialect: dialects[engine] };
      beforeAll(async () => {
        Object.assign(sandbox, await createSandbox(engine));
      });
      afterAll(() => sandbox.drop?.());
      define(sandbox);
    });
  }
}
