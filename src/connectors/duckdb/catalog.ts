import { parseColumnType } from '../../dialects/column-type.js';
import { duckdb } from '../../dialects/duckdb.js';
import { KeyprobeError } from '../../errors.js';
import { resolveName } from '../../nearest-name.js';
import type { RunSql, Table, TableRef } from '../connection.js';
import { locateTables, qualify } from '../remote/locate.js';
import { catalogOf } from './open-instance.js';

const layout = { levels: ['schema'], home: ['main'] };

const tablesAndViews = `(
  select schema_name, table_name, comment, sql not ilike '%collate%' as is_uncollated
  from duckdb_tables() where database_name = current_database()
  union all
  select schema_name, view_name, comment, false from duckdb_views() where database_name = current_database() and not internal)`;

export async function locateInDatabase(db: string, patterns: readonly string[], run: RunSql): Promise<TableRef[]> {
  const rows = await run(`select schema_name, table_name from ${tablesAndViews}`);
  const schemas = [...new Set(rows.map(([schema]) => String(schema)))].sort();
  return locateTables(patterns, {
    ...layout,
    async listTables([wanted = '']) {
      if (wanted === 'main' && !schemas.includes(wanted)) {
        throw new KeyprobeError(
          schemas.length === 0
            ? `There are no tables in ${db}. Check that it is the right file.`
            : `The tables of ${db} are not in its main schema but in ${schemas.join(', ')}. Name them as '${schemas[0]}.*'.`,
        );
      }
      const schema = resolveName(wanted, schemas, 'schema', db);
      return rows.filter(([name]) => name === schema).map(([, table]) => String(table));
    },
  });
}

export async function describeInDatabase(db: string, table: TableRef, run: RunSql): Promise<Table> {
  const { schema: path, table: name } = qualify(table.source, layout);
  const schema = path.join();
  const catalog = catalogOf(db);
  // DuckDB calls `shop.orders` ambiguous where both a catalog and a schema are named shop.
  const isAmbiguous = [catalog.toLowerCase(), 'memory', 'system', 'temp'].includes(schema.toLowerCase());
  const parts = schema === 'main' ? [name] : isAmbiguous ? [catalog, schema, name] : [schema, name];
  const relation = parts.map((part) => duckdb.name(part)).join('.');
  const isThisTable = `lower(schema_name) = lower(${duckdb.string(schema)}) and table_name = ${duckdb.string(name)}`;
  // The catalog keeps the columns that a view had when it was made; DESCRIBE gives those it has now.
  const rows = await run(`
    select column_name, column_type, remarks.comment, facts.comment, facts.is_uncollated
    from (select *, row_number() over () as place from (describe from ${relation}))
    left join (from duckdb_columns() where database_name = current_database() and ${isThisTable}) remarks
      using (column_name)
    left join (from ${tablesAndViews} where ${isThisTable}) facts on true
    order by place`);
  const [comment, isUncollated] = rows[0]?.slice(3) ?? [];
  return {
    name: table.name,
    source: table.source,
    relation,
    columns: rows.map(([column, type, remark]) => ({
      name: String(column),
      type: parseColumnType(String(type)),
      ...(remark && { comment: remark }),
    })),
    partitionColumns: [],
    isUncollated: isUncollated === 'true',
    ...(comment && { comment }),
  };
}
