import type { Dialect } from './dialect.js';
import { standard } from './standard.js';

/** Each thread fills a bitmap of its own, of 64 MiB at most. */
const largestBitmap = 2n ** 29n;

export const duckdb: Dialect = {
  ...standard,
  engine: 'duckdb',
  countDistinctCodes: (expression, size) =>
    size <= largestBitmap
      ? `coalesce(bit_count(bitstring_agg(${expression}, 0::bigint, ${size}::bigint)), 0)`
      : standard.countDistinctCodes(expression, size),
  columnsPerScan: 1000,
  sharesSubqueries: true,
};
