import type { Dialect } from './dialect.js';
import { standard } from './standard.js';

export const hive: Dialect = {
  ...standard,
  engine: 'hive',
  // Double quotes make a string here, not a name.
  name: (identifier) => `\`${identifier.replaceAll('`', '``')}\``,
  // The server substitutes ${...} before it parses, even inside a string.
  string: (value) => `'${value.replace(/[\\']/g, '\\$&').replace(/\$(?=\{)/g, '\\044')}'`,
  toText: (expression, type) => (type.kind === 'binary' ? `hex(${expression})` : `cast(${expression} as string)`),
};
