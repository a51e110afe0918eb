import { createHash, randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { stringify } from 'yaml';
import { connect } from '../../src/connectors/connect.js';
import { build } from '../../src/modelling/build/build.js';
import { generate } from '../../src/modelling/generate/generate.js';
import { scratchFolder } from '../support/cli.js';
import { describeEngines } from '../support/engines.js';

const sha1 = (text) => createHash('sha1').update(text).digest('hex');

/** The recipe, written without SQL. */
export const keyOf = (...texts) => sha1(texts.map((text) => (text === null ? '0'.repeat(40) : sha1(text))).join(''));

export const lines = (rows) => rows.map((row) => row.map((value) => value ?? 'NULL').join('|')).sort();

export function writeSpec(folder, models, rest = {}) {
  const path = join(folder, 'model.yaml');
  writeFileSync(path, stringify({ version: 1, ...rest, models }));
  return path;
}

/** A generated file's statements, as a client that stops at the first error would send them. */
export function statementsOf(script) {
  return script
    .split(';\n')
    .map((statement) => statement.replace(/^(\s*--.*\n)+/, '').trim())
    .filter(Boolean);
}

function warehouseIn(sandbox, catalog) {
  const place = () => (catalog ? `${catalog}.${sandbox.schema}` : sandbox.schema);
  const options = (models) => ({ spec: writeSpec(sandbox.folder, models), db: sandbox.db, into: place() });
  const table = (name) => `${place()}.${name}`;
  if (catalog) afterAll(() => sandbox.run(`drop schema if exists ${place()} cascade`));
  return {
    sandbox,
    engine: sandbox.engine,
    /** Each statement takes a second or more. */
    isSlow: sandbox.engine !== 'duckdb',
    catalog,
    table,
    options,
    /** Makes a source table, in place of any of that name. */
    async source(name, columns, rows) {
      await sandbox.run(`drop table if exists ${name}`);
      await sandbox.createTable(name, columns, rows);
    },
    build: (models, more = {}) => build({ ...options(models), ...more }),
    generate: async (models) => (await generate({ ...options(models), dialect: sandbox.engine })).files,
    /** `@name` stands for a built table. */
    select: async (sql) => lines(await sandbox.run(sql.replace(/@(\w+)/g, (_, name) => table(name)))),
  };
}

/** The same tests on each engine, and on Trino in both a Hive and an Iceberg catalog. */
export function describeBuilds(title, define) {
  describeEngines(title, (sandbox) => define(warehouseIn(sandbox)));
  describeEngines(`${title} in Iceberg`, (sandbox) => define(warehouseIn(sandbox, 'iceberg')), ['trino']);
}

/** A folder of text files that are built into a DuckDB file. */
export function fileProject() {
  const folder = scratchFolder();
  const into = join(folder, 'dwd.duckdb');
  async function run(...statements) {
    const connection = await connect({ db: into, writable: true });
    try {
      let rows = [];
      for (const sql of statements) ({ rows } = await connection.execute(sql));
      return lines(rows);
    } finally {
      await connection.close();
    }
  }
  return {
    folder,
    into,
    run,
    write: (name, ...rows) => writeFileSync(join(folder, name), `${rows.join('\n')}\n`),
    build: (models, more = {}) => build({ spec: writeSpec(folder, models), into, ...more }),
  };
}

export const uniqueName = (stem) => `${stem}_${randomBytes(3).toString('hex')}`;

export const faultsOf = (report) => report.models.flatMap(({ faults }) => faults.map(({ message }) => message));
