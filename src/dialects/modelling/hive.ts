import type { ColumnType } from '../column-type.js';
import type { Dialect } from '../dialect.js';
import { hive } from '../hive.js';
import type { Destination, ModellingDialect, TableDialect } from './modelling-dialect.js';
import {
  columnDefinitions,
  digitsToIso,
  isoText,
  queryText,
  schemaOf,
  standardModelling,
  withFullOffset,
} from './standard.js';
import { portableTypeName } from './types.js';

const ownNames: Readonly<Record<string, string>> = { varchar: 'string', real: 'float', integer: 'int', json: 'string' };

function typeName(type: ColumnType): string {
  if (type.kind === 'timestamp' || type.kind === 'binary') return type.kind;
  if (type.kind === 'uuid' || type.kind === 'time') return 'string';
  const portable = portableTypeName(type);
  return ownNames[portable.toLowerCase()] ?? portable;
}

export function hiveModelling(destination: Destination, base: Dialect = hive): ModellingDialect {
  const standard = standardModelling(base, destination);
  // Hive's cast drops a time of day that it cannot read, such as 25:00:00 or one with no seconds.
  const withRealClock = (text: string): string =>
    standard.replace(text, '^.*( 2[4-9]:| [3-9][0-9]:|:[6-9][0-9]).*$', '');
  const withSeconds = (text: string): string =>
    withRealClock(standard.replace(isoText(standard, text), '( [0-9]+:[0-9]+)($|[^:0-9])', '$1:00$2'));
  const write =
    (mode: string): TableDialect['insert'] =>
    (relation, { partition }, query) => {
      const into = `insert ${mode} table ${relation}${partition ? ` partition (${base.name(partition)})` : ''}`;
      return [queryText({ with: query.with, select: `${into}\n${query.select}` })];
    };
  return {
    ...standard,
    typeName,
    tryCast: (value, type) => `cast(${value} as ${type})`,
    // The session's zone is UTC: see the settings.
    toUtc: (instant) => `cast(${instant} as timestamp)`,
    readDigits(text, withClock) {
      const iso = digitsToIso(standard, text, withClock);
      return `cast(${withClock ? withRealClock(iso) : iso} as timestamp)`;
    },
    readLocal: (text) => `cast(${withSeconds(text)} as timestamp)`,
    readZoned: (text) =>
      `cast(cast(${withFullOffset(standard, withSeconds(text))} as timestamp with local time zone) as timestamp)`,
    fromEpochMillis: (millis) =>
      `cast(concat(from_unixtime(cast(floor(${millis} / 1000.0) as bigint)), '.', lpad(cast(pmod(${millis}, 1000) as string), 3, '0')) as timestamp)`,
    matches: (text, pattern) => `(${text} rlike ${base.string(pattern)})`,
    newestValue: (value) => `last_value(${value}, true)`,
    oldestValue: (value) => `first_value(${value}, true)`,
    groupable: (nested) => `hash(${nested})`,
    // Hive's assertion takes no message, and its NULL has a type that no query may return.
    stopWhen: (condition) => `(assert_true(not (${condition})) is null)`,

    publishing: 'overwrite',
    settings: [
      'set hive.local.time.zone=UTC',
      'set hive.exec.dynamic.partition.mode=nonstrict',
      'set hive.exec.max.dynamic.partitions=100000',
      'set hive.exec.max.dynamic.partitions.pernode=100000',
      // Stale statistics must not answer for a validation.
      'set hive.compute.query.using.stats=false',
    ],
    listSchemas: 'show databases',
    listTables: { sql: `show tables in ${schemaOf(base, destination)}`, nameColumn: 0 },
    createTable(relation, { columns, comment, partition }, ifMissing) {
      const stored = columns.filter(({ name }) => name !== partition);
      const partitions = columns.filter(({ name }) => name === partition);
      const lines = [
        `create table ${ifMissing ? 'if not exists ' : ''}${relation} ${columnDefinitions(base, stored)}`,
        `comment ${base.string(comment)}`,
        ...(partition ? [`partitioned by ${columnDefinitions(base, partitions)}`] : []),
        `stored as ${destination.storage ?? 'parquet'}`,
      ];
      return [lines.join('\n')];
    },
    insert: write('into'),
    overwrite: write('overwrite'),
  };
}
