import type { Dialect } from './dialect.js';
import { standard } from './standard.js';

export const trino: Dialect = {
  ...standard,
  engine: 'trino',
  literal(value, type) {
    // A cast from text would give the text's own bytes.
    return type.kind === 'binary' ? `from_hex(${this.string(value)})` : standard.literal(value, type);
  },
  toText(expression, type) {
    if (type.kind === 'binary') return `to_hex(${expression})`;
    if (type.kind === 'nested') return `json_format(cast(${expression} as json))`;
    // Each value carries a zone of its own, which equality ignores.
    const zoned = type.kind === 'timestamp' && type.zoned;
    return standard.toText(zoned ? `(${expression} at time zone 'UTC')` : expression, type);
  },
  md5: (expression) => `to_hex(md5(to_utf8(${expression})))`,
  distinctEstimate: { ...standard.distinctEstimate, aggregate: (e) => `approx_distinct(${e})`, margin: 1.12 },
};
