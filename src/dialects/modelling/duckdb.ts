import type { ColumnType } from '../column-type.js';
import { duckdb } from '../duckdb.js';
import type { Destination, ModellingDialect } from './modelling-dialect.js';
import { columnDefinitions, standardModelling } from './standard.js';
import { hasNanoseconds, portableTypeName } from './types.js';

const zonedTypeName = 'timestamp with time zone';

const offsetAfterSpace = ' (Z|[+-][0-9:]+)$';

const toUtc = (instant: string): string => `make_timestamp(epoch_us(${instant}))`;

function typeName(type: ColumnType): string {
  if (type.kind === 'integer' && /^u|huge/.test(type.sql)) return type.sql;
  if (type.kind === 'binary') return 'blob';
  if (type.kind === 'time') return type.zoned ? 'time with time zone' : 'time';
  if (type.kind !== 'timestamp') return portableTypeName(type);
  if (type.zoned) return zonedTypeName;
  return hasNanoseconds(type) ? 'timestamp_ns' : 'timestamp';
}

export function duckdbModelling(destination: Destination): ModellingDialect {
  const name = (identifier: string): string => duckdb.name(identifier);
  const string = (value: string): string => duckdb.string(value);
  const standard = standardModelling(duckdb, destination);
  const schema = destination.schema === undefined ? 'current_schema()' : string(destination.schema);
  const here = `where database_name = current_database() and lower(schema_name) = lower(${schema})`;
  return {
    ...standard,
    typeName,
    // A decimal with no whole digits is printed as `.5`.
    decimalText: (value, { precision, scale }) =>
      precision === scale ? `replace(${standard.text(value)}, '.', '0.')` : standard.text(value),
    toUtc,
    readDigits: (text, withClock) => `try_strptime(${text}, '%Y%m%d${withClock ? '%H%M%S' : ''}')`,
    readLocal: (text) => standard.tryCast(text, 'timestamp'),
    readZoned: (text) => toUtc(standard.tryCast(standard.replace(text, offsetAfterSpace, '\\1'), zonedTypeName)),
    fromUtc: (timestamp) => `timezone('UTC', ${timestamp})`,
    fromEpochMillis: (millis) => `epoch_ms(${millis})`,
    matches: (text, pattern) => `regexp_matches(${text}, ${string(pattern)})`,
    replace: (text, pattern, replacement) => standard.replace(text, pattern, replacement.replaceAll('$', '\\')),
    stopWhen: (condition, message) => `case when ${condition} then error(${string(message)}) end`,

    publishing: 'transaction',
    settings: ["set TimeZone = 'UTC'"],
    // A view that named its database would break when the file is renamed.
    relationInView: name,
    listSchemas: 'select schema_name from duckdb_schemas() where database_name = current_database()',
    listTables: {
      sql: `select table_name, comment from duckdb_tables() ${here}\nunion all\nselect view_name, comment from duckdb_views() ${here}`,
      nameColumn: 0,
      commentColumn: 1,
    },
    createTable(relation, { columns, comment }, ifMissing) {
      const bare = columns.map((column) => ({ ...column, comment: undefined }));
      return [
        `create table ${ifMissing ? 'if not exists ' : ''}${relation} ${columnDefinitions(duckdb, bare)}`,
        `comment on table ${relation} is ${string(comment)}`,
        ...columns.flatMap((column) =>
          column.comment ? `comment on column ${relation}.${name(column.name)} is ${string(column.comment)}` : [],
        ),
      ];
    },
    createView: (view, comment, select) => [
      `create or replace view ${view} as\n${select}`,
      `comment on view ${view} is ${string(comment)}`,
    ],
    rename: (from, to) => `alter table ${standard.relation(from)} rename to ${name(to)}`,
  };
}
