import { KeyprobeError } from '../../errors.js';
import type { TableRef } from '../connection.js';
import { matchTables } from '../match-tables.js';

/** A server's tables. A `schema` is the whole path to one: [catalog, schema] on Trino, [database] on Hive. */
export interface TableCatalog {
  /** The names of the levels above a table, such as ['catalog', 'schema']. */
  readonly levels: readonly string[];
  /** The URL's own path, which may stop short. */
  readonly home: readonly string[];
  /** Rejects where the schema is not there. */
  listTables(schema: readonly string[]): Promise<string[]>;
  /** Those of `names` that exist, as the server spells them, where that is cheaper to ask than the whole list. */
  findTables?(schema: readonly string[], names: readonly string[]): Promise<string[]>;
}

const namePart = /"((?:[^"]|"")+)"|`((?:[^`]|``)+)`|([^."`][^.]*)/g;

/** `a."b.c"` as [a, b.c]. Backticks quote as well. */
export function splitQualifiedName(text: string): string[] {
  const parts = [...text.matchAll(namePart)];
  if (text === '' || parts.map(([whole]) => whole).join('.') !== text) {
    throw new KeyprobeError(`"${text}" is not a table name. Write table or schema.table, and quote a part with a dot.`);
  }
  return parts.map(
    ([whole, quoted, ticked]) => quoted?.replaceAll('""', '"') ?? ticked?.replaceAll('``', '`') ?? whole,
  );
}

function joinQualifiedName(parts: readonly string[]): string {
  return parts.map((part) => (/[."`]/.test(part) ? `"${part.replaceAll('"', '""')}"` : part)).join('.');
}

/** The schema and the table that `text` names, completed from the URL's path. */
export function qualify(
  text: string,
  { levels, home }: Pick<TableCatalog, 'levels' | 'home'>,
): { schema: string[]; table: string } {
  const written = splitQualifiedName(text);
  const table = written.pop() ?? '';
  const shape = [...levels, 'table'].join('.');
  if (written.length > levels.length) throw new KeyprobeError(`"${text}" has too many parts. Write it as ${shape}.`);
  const schema = [...home.slice(0, levels.length - written.length), ...written];
  if (schema.length === levels.length) return { schema, table };
  throw new KeyprobeError(
    `The URL names no ${levels[home.length]} in which to look. End it with /${levels.join('/')}, or name tables as ${shape}.`,
  );
}

/** `Connection.locate` for a server. Each schema is asked once, and listed only for a pattern or a typo. */
export async function locateTables(patterns: readonly string[], catalog: TableCatalog): Promise<TableRef[]> {
  const wanted = (patterns.length > 0 ? patterns : ['*']).map((pattern) => {
    const { schema, table } = qualify(pattern, catalog);
    // Both Trino and Hive fold the case of names.
    const folded = schema.map((part) => part.toLowerCase());
    return { schema: folded, place: joinQualifiedName(folded), table };
  });
  const homePlace = joinQualifiedName(catalog.home).toLowerCase();
  const tablesIn = new Map<string, string[]>();
  const found = new Map<string, TableRef>();
  for (const { schema, place, table } of wanted) {
    const asked = wanted.filter((other) => other.place === place).map((other) => other.table);
    const names = tablesIn.get(place) ?? (await namesAmong(asked, schema, catalog));
    tablesIn.set(place, names);
    for (const name of matchTables(table, names, place)) {
      const source = joinQualifiedName(place === homePlace ? [name] : [...schema, name]);
      found.set(source, { name, source });
    }
  }
  const tables = [...found.values()];
  const isShared = (name: string): boolean => tables.filter((table) => table.name === name).length > 1;
  return tablesIn.size === 1 ? tables : tables.map((t) => (isShared(t.name) ? { ...t, name: t.source } : t));
}

async function namesAmong(asked: string[], schema: string[], catalog: TableCatalog): Promise<string[]> {
  if (catalog.findTables && !asked.some((name) => /[*?]/.test(name))) {
    const folded = [...new Set(asked.map((name) => name.toLowerCase()))];
    const names = await catalog.findTables(schema, folded);
    if (names.length === folded.length) return names;
  }
  return catalog.listTables(schema);
}
