import type { Dialect } from './dialect.js';

/** Standard SQL, which each dialect amends. */
export const standard: Omit<Dialect, 'engine'> = {
  name: (identifier) => `"${identifier.replaceAll('"', '""')}"`,
  string: (value) => `'${value.replaceAll("'", "''")}'`,
  literal(value, type) {
    return type.kind === 'text' ? this.string(value) : `cast(${this.string(value)} as ${type.sql})`;
  },
  toText: (expression) => `cast(${expression} as varchar)`,
};
