import type { ColumnType } from '../column-type.js';
import { trino } from '../trino.js';
import type { Destination, ModellingDialect } from './modelling-dialect.js';
import { columnDefinitions, isoText, standardModelling, trailingZeros, withFullOffset } from './standard.js';
import { portableTypeName } from './types.js';

const zonedTypeName = 'timestamp(6) with time zone';

function toUtc(instant: string, precision: number): string {
  return `cast(at_timezone(${instant}, 'UTC') as timestamp(${precision}))`;
}

function hiveTypeName(type: ColumnType): string {
  if (type.kind === 'timestamp') return 'timestamp(9)';
  if (type.kind === 'binary') return 'varbinary';
  return type.kind === 'uuid' || type.kind === 'time' || type.sql === 'json' ? 'varchar' : portableTypeName(type);
}

function icebergTypeName(type: ColumnType): string {
  if (type.kind === 'timestamp') return type.zoned ? zonedTypeName : 'timestamp(6)';
  if (type.kind === 'uuid') return 'uuid';
  if (type.kind === 'time' && !type.zoned) return 'time(6)';
  return hiveTypeName(type).replace(/^(tiny|small)int$/, 'integer');
}

export function trinoModelling(given: Destination): ModellingDialect {
  // Overwriting is a setting of one catalog, so tables always name theirs: in any other, rows would be appended.
  const { catalog = given.tableFormat ?? 'hive', schema = 'default', storage = 'parquet' } = given;
  const iceberg = (given.tableFormat ?? catalog) === 'iceberg';
  const string = (value: string): string => trino.string(value);
  const standard = standardModelling(trino, { ...given, catalog, schema });
  const setting = (assignment: string, on = catalog): string => `set session ${trino.name(on)}.${assignment}`;
  const hiveCatalogs = new Set([...(iceberg ? [] : [catalog]), ...(given.hiveSources ?? [])]);
  return {
    ...standard,
    typeName: iceberg ? icebergTypeName : hiveTypeName,
    timestampText: (value) => standard.replace(standard.text(value), trailingZeros, '$1'),
    hex: (binary) => `lower(to_hex(${binary}))`,
    sha1: (text) => `lower(to_hex(sha1(to_utf8(${text}))))`,
    toUtc: (instant, { precision = 6 }) => toUtc(instant, Math.max(precision, 6)),
    readDigits: (text, withClock) => `try(date_parse(${text}, '%Y%m%d${withClock ? '%H%i%s' : ''}'))`,
    readLocal: (text) => standard.tryCast(isoText(standard, text), 'timestamp(6)'),
    readZoned: (text) => toUtc(standard.tryCast(withFullOffset(standard, isoText(standard, text)), zonedTypeName), 6),
    fromUtc: (timestamp) => `with_timezone(${timestamp}, 'UTC')`,
    fromEpochMillis: (millis) => `(timestamp '1970-01-01 00:00:00.000000' + interval '0.001' second * ${millis})`,
    matches: (text, pattern) => `regexp_like(${text}, ${string(pattern)})`,
    stopWhen: (condition, message) => `case when ${condition} then cast(fail(${string(message)}) as varchar) end`,

    // Overwriting a whole Hive table fails on object stores and in a file metastore.
    publishing: iceberg ? 'merge' : 'overwrite-partitions',
    // At its default precision a Hive catalog rounds to milliseconds, which would merge versions and change keys.
    today: "cast(current_timestamp at time zone 'UTC' as date)",
    settings: [...hiveCatalogs].map((name) => setting("timestamp_precision = 'NANOSECONDS'", name)),
    partitionLimit: { count: 100, error: /Exceeded limit of \d+ open writers/ },
    listSchemas: `show schemas from ${trino.name(catalog)}`,
    listTables: {
      sql: `select table_name, comment from system.metadata.table_comments\nwhere catalog_name = ${string(catalog.toLowerCase())} and schema_name = ${string(schema.toLowerCase())}`,
      nameColumn: 0,
      commentColumn: 1,
    },
    createTable(relation, { columns, comment, partition }, ifMissing) {
      const properties = [`format = '${storage.toUpperCase()}'`];
      const column = partition?.toLowerCase();
      if (column && iceberg) properties.push(`partitioning = array[${string(trino.name(column))}]`);
      if (column && !iceberg) properties.push(`partitioned_by = array[${string(column)}]`);
      const head = `create table ${ifMissing ? 'if not exists ' : ''}${relation} ${columnDefinitions(trino, columns)}`;
      return [`${head}\ncomment ${string(comment)}\nwith (${properties.join(', ')})`];
    },
    overwrite: (relation, shape, query) => [
      setting("insert_existing_partitions_behavior = 'OVERWRITE'"),
      ...standard.insert(relation, shape, query),
      setting("insert_existing_partitions_behavior = 'APPEND'"),
    ],
  };
}
