import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';

const pythonPackages = { generator: 'tpcgen-cli==4.0.0', hpivalid: 'desbordante==2.5.0' };

export const quote = (text) => `'${text.replaceAll("'", "''")}'`;

async function runDuckDb(sql, spillFolder) {
  const instance = await DuckDBInstance.create(':memory:', spillFolder ? { temp_directory: spillFolder } : {});
  const connection = await instance.connect();
  try {
    return (await connection.runAndReadAll(sql)).getRowsJson();
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

async function columnsOf(file) {
  const rows = await runDuckDb(`describe select * from ${quote(file)}`);
  return rows.map(([name, type]) => ({ name, type: type.toLowerCase() }));
}

/** Generated inputs and outside programs, each made when it is first needed. */
export function openCache(root, scale) {
  const home = join(root, `sf${scale}`);

  /** An interrupted run leaves no half-written file under the final name. */
  async function once(path, write) {
    if (existsSync(path)) return path;
    mkdirSync(dirname(path), { recursive: true });
    const scratch = mkdtempSync(join(root, 'scratch-'));
    try {
      renameSync(await write(scratch), path);
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
    return path;
  }

  async function copy(select, scratch, name) {
    await runDuckDb(`copy (${select}) to ${quote(join(scratch, name))}`, scratch);
    return join(scratch, name);
  }

  const installed = new Set();
  function program(role, name) {
    const bin = join(root, 'venv', 'bin');
    const stdio = ['ignore', 2, 2];
    if (!existsSync(bin)) execFileSync('python3', ['-m', 'venv', dirname(bin)], { stdio });
    if (!installed.has(role)) {
      execFileSync(join(bin, 'pip'), ['install', '-q', '--disable-pip-version-check', pythonPackages[role]], { stdio });
      installed.add(role);
    }
    return join(bin, name);
  }

  async function generate(table, scratch) {
    if (table.select) return copy(table.select(scale), scratch, `${table.name}.parquet`);
    const flags = ['--quiet', '--scale-factor', String(scale), '--tables', table.name, '--output-dir', scratch];
    execFileSync(program('generator', 'tpcgen-cli'), [table.generator, 'parquet', ...flags]);
    return join(scratch, `${table.name}.parquet`);
  }

  async function shuffle(file, scratch) {
    const rank = (name) => createHash('sha1').update(name).digest('hex');
    const names = (await columnsOf(file)).map(({ name }) => name).sort((a, b) => rank(a).localeCompare(rank(b)));
    const source = `read_parquet(${quote(file)}, file_row_number = true)`;
    return copy(
      `select ${names.join(', ')} from ${source} order by hash(file_row_number, 1)`,
      scratch,
      'mixed.parquet',
    );
  }

  /** Each file has a folder of its own, which a server takes as an external table. */
  const parquet = (table) =>
    once(join(home, 'parquet', table.group, table.name, `${table.name}.parquet`), async (scratch) => {
      const file = await generate(table, scratch);
      return table.shuffled ? shuffle(file, scratch) : file;
    });

  const csvOf = (kind, table, chooseColumns) =>
    once(join(home, kind, table.group, `${table.name}.csv`), async (scratch) => {
      const file = await parquet(table);
      const columns = await chooseColumns(await columnsOf(file), file);
      return copy(`select ${columns.map(({ name }) => name).join(', ')} from ${quote(file)}`, scratch, 'rows.csv');
    });

  /** HPIValid's reader takes NULLs to be equal, and trims spaces at the end of a line. */
  async function fitForHpiValid(columns, file) {
    const tests = columns.map(({ name }) => `count(${name}) = count(*)`);
    const [isFull] = await runDuckDb(`select ${tests.join(', ')} from ${quote(file)}`);
    const full = columns.filter((_, index) => isFull[index]);
    const last = full.findLast(({ type }) => type !== 'varchar');
    return [...full.filter((column) => column !== last), last];
  }

  return {
    root,
    scale,
    program,
    parquet,
    csv: (table) => csvOf('csv', table, (columns) => columns),
    nullFreeCsv: (table) => csvOf('null-free-csv', table, fitForHpiValid),
    columns: async (table) => columnsOf(await parquet(table)),
  };
}
