import type { Dialect } from './dialect.js';
import { hive, nullPartitionFolder } from './hive.js';
import { standard } from './standard.js';

export const spark: Dialect = {
  ...hive,
  engine: 'spark',
  toText: (expression, type) =>
    type.kind === 'nested' ? `cast(${expression} as string)` : hive.toText(expression, type),
  // Spark cannot group by a map.
  comparable: (expression, type) => (/\bmap</i.test(type.sql) ? `to_json(${expression})` : expression),
  // In a Hive-format table it reads as the name of its folder, though a filter still finds it by IS NULL.
  nullPartition: () => nullPartitionFolder,
  disguise: undefined,
  distinctEstimate: standard.distinctEstimate,
};
