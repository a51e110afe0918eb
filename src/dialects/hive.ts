import type { Dialect } from './dialect.js';
import { bucketsPerHalving, distinctFromBuckets } from './log-bucket-sketch.js';
import { standard } from './standard.js';

export const nullPartitionFolder = '__HIVE_DEFAULT_PARTITION__';

export const hive: Dialect = {
  ...standard,
  engine: 'hive',
  // Double quotes make a string here, not a name.
  name: (identifier) => `\`${identifier.replaceAll('`', '``')}\``,
  // The server substitutes ${...} before it parses, even inside a string.
  string: (value) => `'${value.replace(/[\\']/g, '\\$&').replace(/\$(?=\{)/g, '\\044')}'`,
  literal(value, type) {
    return type.kind === 'binary' ? `unhex(${this.string(value)})` : standard.literal.call(this, value, type);
  },
  toText(expression, type) {
    // Hive has no function that prints a nested value.
    if (type.kind === 'nested') return `'(nested)'`;
    return type.kind === 'binary' ? `hex(${expression})` : `cast(${expression} as string)`;
  },
  // GROUP BY tells 0.0 from -0.0, though they compare equal.
  comparable: (expression, type) => (type.kind === 'float' ? `if(${expression} = 0, 0, ${expression})` : expression),
  // The optimizer drops a GROUP BY or a NULL test on a column declared RELY, but cannot see through rand().
  disguise: (expression) => `if(rand() < 2, ${expression}, null)`,
  dayNumber: (expression) => `datediff(${expression}, date '1970-01-01')`,
  // It reads as the name of its folder, cut to the column's length.
  nullPartition: ({ precision }) => nullPartitionFolder.slice(0, precision),
  // No estimator is common to Hive 2, 3 and 4.
  distinctEstimate: {
    aggregate(expression, type) {
      const hash = `cast(conv(substr(md5(${hive.toText(expression, type)}), 1, 15), 16, 10) as double)`;
      return `size(collect_set(floor(log2(${hash} + 1) * ${bucketsPerHalving})))`;
    },
    read: distinctFromBuckets,
    margin: 1.12,
  },
};
