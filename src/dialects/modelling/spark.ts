import { spark } from '../spark.js';
import { hiveModelling } from './hive.js';
import type { Destination, ModellingDialect } from './modelling-dialect.js';
import { columnDefinitions, digitsToIso, standardModelling } from './standard.js';

export function sparkModelling(destination: Destination): ModellingDialect {
  const hive = hiveModelling(destination, spark);
  const { tryCast, newestValue, oldestValue, insert, overwrite } = standardModelling(spark, destination);
  const readTime = (text: string): string => tryCast(`translate(${text}, '/', '-')`, 'timestamp');
  return {
    ...hive,
    typeName: (type) => (type.sql === 'timestamp_ntz' ? type.sql : hive.typeName(type)),
    // A cast prints a small decimal with an exponent.
    decimalText: (value, { scale }) =>
      scale !== undefined && scale > 6 ? `format_number(${value}, '0.${'#'.repeat(scale)}')` : hive.text(value),
    tryCast,
    readDigits: (text, withClock) => tryCast(digitsToIso(hive, text, withClock), 'timestamp'),
    readLocal: readTime,
    readZoned: readTime,
    fromEpochMillis: (millis) => `timestamp_millis(${millis})`,
    newestValue,
    oldestValue,
    groupable: (nested) => `to_json(array(${nested}))`,
    stopWhen: (condition, message) =>
      `case when ${condition} then cast(raise_error(${spark.string(message)}) as string) end`,

    publishing: 'overwrite-partitions',
    settings: [
      // Spark's TIMESTAMP is an instant, which the session's zone turns into text.
      'set spark.sql.session.timeZone=UTC',
      // By default an overwrite drops every partition, not just those that it writes.
      'set spark.sql.sources.partitionOverwriteMode=dynamic',
      // Otherwise sentinels such as 0001-01-01 cannot be written.
      'set spark.sql.parquet.datetimeRebaseModeInWrite=CORRECTED',
      'set spark.sql.parquet.int96RebaseModeInWrite=CORRECTED',
    ],
    listTables: { ...hive.listTables, nameColumn: 1 },
    createTable(relation, { columns, comment, partition }, ifMissing) {
      const lines = [
        `create table ${ifMissing ? 'if not exists ' : ''}${relation} ${columnDefinitions(spark, columns)}`,
        `using ${destination.storage ?? 'parquet'}`,
        ...(partition ? [`partitioned by (${spark.name(partition)})`] : []),
        `comment ${spark.string(comment)}`,
      ];
      return [lines.join('\n')];
    },
    insert,
    overwrite,
  };
}
