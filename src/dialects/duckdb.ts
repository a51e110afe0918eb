import type { Dialect } from './dialect.js';
import { standard } from './standard.js';

/** Each thread fills a bitmap of its own, of 64 MiB at most. */
const largestBitmap = 2n ** 29n;

export const duckdb: Dialect = {
  ...standard,
  engine: 'duckdb',
  countInBitmap: (expression, size) =>
    size <= largestBitmap
      ? `coalesce(bit_count(bitstring_agg(${expression}, 0::bigint, ${size}::bigint)), 0)`
      : undefined,
  columnsPerScan: 1000,
  hash(expressions, bits) {
    const hash = `hash(${expressions.join(', ')})`;
    return bits === 64 ? hash : `cast(${hash} >> 32 as uinteger)`;
  },
};
