import { parseColumnType } from '../../dialects/column-type.js';
import { trino } from '../../dialects/trino.js';
import { KeyprobeError, messageOf } from '../../errors.js';
import { resolveName } from '../../nearest-name.js';
import type { Column, Row, RunSql, Table, TableRef } from '../connection.js';
import { anyPartition } from '../remote/any-partition.js';
import { locateTables, qualify } from '../remote/locate.js';
import { icebergPartitioning, type ListedColumn } from './iceberg.js';
import { precisionProperty } from './session.js';

const levels = ['catalog', 'schema'];

const firstValues = (rows: readonly Row[]): string[] => rows.map(([value]) => value ?? '');
const relationOf = (...parts: readonly string[]): string => parts.map(trino.name).join('.');

async function selectTables(
  run: RunSql,
  [catalog = '', schema = '']: readonly string[],
  filter = '',
): Promise<string[]> {
  const tables = relationOf(catalog, 'information_schema', 'tables');
  try {
    return firstValues(
      await run(`select table_name from ${tables} where table_schema = ${trino.string(schema)}${filter}`),
    );
  } catch (error) {
    if (messageOf(error).includes('CATALOG_NOT_FOUND')) {
      resolveName(catalog, firstValues(await run('show catalogs')), 'catalog', 'this Trino');
    }
    throw error;
  }
}

async function listTables(run: RunSql, path: readonly string[]): Promise<string[]> {
  const names = await selectTables(run, path);
  if (names.length === 0) {
    const [catalog = '', schema = ''] = path;
    resolveName(schema, firstValues(await run(`show schemas from ${trino.name(catalog)}`)), 'schema', catalog);
  }
  return names;
}

/** Columns, their comments, the table's comment and Iceberg's partitioning, in one query. */
function descriptionSql(catalog: string, schema: string, table: string): string {
  const [name, partitions] = [table, `${table}$partitions`].map(trino.string);
  const columns = `${relationOf(catalog, 'information_schema', 'columns')} where table_schema = ${trino.string(schema)}`;
  return `select 'column', ordinal_position, column_name, data_type, comment, extra_info from ${columns} and table_name = ${name}
union all select 'partitioning', 0, null, data_type, null, null from ${columns} and table_name = ${partitions} and column_name = 'partition'
union all select 'table', 0, null, null, comment, null from system.metadata.table_comments where catalog_name = ${trino.string(catalog)} and schema_name = ${trino.string(schema)} and table_name = ${name}`;
}

export class TrinoCatalog {
  /** The query that lists a described table's partitions, by its relation. */
  readonly #partitionQueries = new Map<string, string>();

  constructor(
    private readonly home: readonly string[],
    private readonly deniedProperties: ReadonlySet<string>,
  ) {}

  locate(patterns: readonly string[], run: RunSql): Promise<TableRef[]> {
    return locateTables(patterns, {
      levels,
      home: this.home,
      listTables: (schema) => listTables(run, schema),
      findTables: (schema, names) =>
        selectTables(run, schema, ` and table_name in (${names.map(trino.string).join(', ')})`),
    });
  }

  async describe(ref: TableRef, run: RunSql): Promise<Table> {
    const path = qualify(ref.source, { levels, home: this.home });
    const [catalog = '', schema = '', table = ''] = [...path.schema, path.table].map((part) => part.toLowerCase());
    const relation = relationOf(catalog, schema, table);
    const rows = await run(descriptionSql(catalog, schema, table));
    const part = (wanted: string): Row[] => rows.filter(([kind]) => kind === wanted);
    const columnRows = part('column').sort(([, a], [, b]) => Number(a) - Number(b));
    if (columnRows.length === 0) {
      // information_schema passes over a table that it cannot read. A query on the table says why.
      await run(`select * from ${relation} limit 0`);
      throw new KeyprobeError(`Trino shows no columns of ${ref.source}. Check your right to read it.`);
    }
    const columns = columnRows.map(
      ([, , name, type, comment]): Column => ({
        name: name ?? '',
        type: parseColumnType(type ?? ''),
        ...(comment && { comment }),
      }),
    );
    const hiveKeys = columns.filter((_, index) => columnRows[index]?.[5] === 'partition key');
    const partitioning: ListedColumn[] =
      hiveKeys.length > 0
        ? hiveKeys.map(({ name }) => ({ name, listed: trino.name(name) }))
        : icebergPartitioning(part('partitioning')[0]?.[3] ?? '', columns);
    if (partitioning.length > 0) {
      const values = partitioning.map(({ listed }) => listed).join(', ');
      this.#partitionQueries.set(
        relation,
        `select ${values} from ${relationOf(catalog, schema, `${table}$partitions`)}`,
      );
    }
    const comment = part('table')[0]?.[4];
    const property = `${catalog}.${precisionProperty}`;
    const mayRound = this.deniedProperties.has(property) && columns.some(({ type }) => type.kind === 'timestamp');
    return {
      ...ref,
      relation,
      columns,
      partitionColumns: partitioning.map(({ listed, ...column }) => column),
      ...(comment && { comment }),
      ...(mayRound && { notes: [`Trino does not let this user set ${property}, so it may round timestamps.`] }),
    };
  }

  async listPartitions(table: Table, run: RunSql): Promise<Row[]> {
    const sql = this.#partitionQueries.get(table.relation);
    if (sql === undefined) return [];
    try {
      return [...(await run(sql))];
    } catch (error) {
      // Rights that name tables one by one do not cover `$partitions`. The table's own file footers tell the same.
      const { columns, partitionColumns, relation } = table;
      const first = columns.find(({ name }) => name === partitionColumns[0]?.name);
      const isDenied = messageOf(error).includes('PERMISSION_DENIED');
      if (!isDenied || !first || partitionColumns.some(({ period }) => period)) throw error;
      const names = partitionColumns.map(({ name }) => trino.name(name)).join(', ');
      return [...(await run(`select distinct ${names} from ${relation} where ${anyPartition(first, trino)}`))];
    }
  }
}
