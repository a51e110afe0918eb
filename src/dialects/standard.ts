import type { Dialect } from './dialect.js';

/** Standard SQL, which each dialect amends. */
export const standard: Omit<Dialect, 'engine'> = {
  name: (identifier) => `"${identifier.replaceAll('"', '""')}"`,
  string: (value) => `'${value.replaceAll("'", "''")}'`,
  literal(value, type) {
    return type.kind === 'text' ? this.string(value) : `cast(${this.string(value)} as ${type.sql})`;
  },
  toText: (expression) => `cast(${expression} as varchar)`,
  comparable: (expression) => expression,
  md5: (expression) => `md5(${expression})`,
  dayNumber: (expression) => `date_diff('day', date '1970-01-01', ${expression})`,
  distinctEstimate: { aggregate: (expression) => `approx_count_distinct(${expression})`, read: (n) => n, margin: 1.2 },
  columnsPerScan: 100,
};
