import type { Table } from '../../connectors/connection.js';
import { schemaOf } from '../../dialects/modelling/standard.js';
import { KeyprobeError } from '../../errors.js';
import { findNamed } from '../plan/model-plan.js';
import type { StoredTable } from '../plan/stored-table.js';
import { readState, type TableState } from '../plan/table-state.js';
import { runCount, type Site } from '../session.js';
import { dropTable, scratchName, setAsideName } from '../sql/publish.js';

interface Entry {
  readonly name: string;
  /** Undefined where the listing has no comments. */
  readonly comment?: string;
}

/** The tables and views in the destination. */
export interface Inventory {
  readonly hasSchema: boolean;
  readonly entries: readonly Entry[];
}

async function listEntries({ dialect, run }: Site): Promise<Entry[]> {
  const { sql, nameColumn, commentColumn } = dialect.listTables;
  return (await run(sql)).map((row) => ({
    name: String(row[nameColumn]),
    comment: commentColumn === undefined ? undefined : (row[commentColumn] ?? ''),
  }));
}

async function hasSchema({ dialect, run }: Site): Promise<boolean> {
  const { schema } = dialect.destination;
  if (schema === undefined) return true;
  return (await run(dialect.listSchemas)).some(([name]) => name?.toLowerCase() === schema.toLowerCase());
}

export async function createSchema({ dialect, run }: Site): Promise<void> {
  await run(`create schema if not exists ${schemaOf(dialect, dialect.destination)}`);
}

function scratchOf(entries: readonly Entry[], table: string): Entry[] {
  const [prefix, aside] = [scratchName(table, '').toLowerCase(), setAsideName(table).toLowerCase()];
  return entries.filter(({ name }) => name.toLowerCase().startsWith(prefix) && name.toLowerCase() !== aside);
}

/** Undoes or ends a swap that was cut short. */
async function settleSwap(site: Site, entries: readonly Entry[], table: string): Promise<void> {
  const { dialect, run } = site;
  const aside = setAsideName(table);
  if (findNamed(entries, table)) {
    // While its successor is still there, the swap did not end: the table in its place was made by someone since.
    if (scratchOf(entries, table).length === 0) return void (await run(dropTable(dialect, aside)));
    if ((await runCount(site, `select count(*) from ${dialect.relation(table)}`)) > 0) {
      throw new KeyprobeError(
        `A build was cut short and left both ${table} and ${aside}. Keep the one with the whole history as ${table}, drop the other, and build again.`,
      );
    }
    await run(dropTable(dialect, table));
  }
  await run(dialect.rename(aside, table));
}

/** Lists the destination, once it has cleared up what an unfinished build of `tables` left there: any, or that of one `run`. */
export async function takeInventory(site: Site, tables: readonly string[], run = ''): Promise<Inventory> {
  if (!(await hasSchema(site))) return { hasSchema: false, entries: [] };
  const entries = await listEntries(site);
  const unsettled = tables.filter((table) => findNamed(entries, setAsideName(table)));
  for (const table of unsettled) await settleSwap(site, entries, table);
  for (const { name } of tables.flatMap((table) => scratchOf(entries, table))) {
    if (name.endsWith(run)) await site.run(dropTable(site.dialect, name));
  }
  return { hasSchema: true, entries: unsettled.length > 0 ? await listEntries(site) : entries };
}

function describe({ connection, dialect, run }: Site, name: string): Promise<Table> {
  const { catalog, schema } = dialect.destination;
  const parts = [dialect.engine === 'trino' ? catalog : undefined, schema, name].filter((part) => part !== undefined);
  return connection.describe({ name, source: parts.map((part) => dialect.name(part)).join('.') }, run);
}

function ownState(name: string, comment: string | undefined): TableState {
  const state = readState(name, comment);
  if (state) return state;
  throw new KeyprobeError(
    `${name} already exists, and keyprobe did not build it, so it is not overwritten. Build into another place with --into, or rename that table.`,
  );
}

/** The state of a table or view that keyprobe is about to replace. Undefined where there is none yet. */
export async function findState(site: Site, { entries }: Inventory, name: string): Promise<TableState | undefined> {
  const entry = findNamed(entries, name);
  return entry && ownState(name, entry.comment ?? (await describe(site, entry.name)).comment);
}

export async function findStored(
  site: Site,
  { entries }: Inventory,
  name: string,
): Promise<(StoredTable & Pick<Table, 'relation'>) | undefined> {
  const entry = findNamed(entries, name);
  if (!entry) return undefined;
  const { columns, comment, relation } = await describe(site, entry.name);
  return { name, columns, relation, state: ownState(name, comment) };
}
