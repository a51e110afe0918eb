import { createRequire } from 'node:module';

type Driver = typeof import('@duckdb/node-api');

let driver: Driver | undefined;

export function loadDriver(): Driver {
  if (driver) return driver;
  // `import` would first scan the driver's CommonJS files for their exports, which slows every start.
  const require = createRequire(import.meta.url);
  const loaded: Driver = require('@duckdb/node-api');
  // Its decoder drops a byte-order mark from the start of each value, which makes two unequal values look alike.
  require('@duckdb/node-api/lib/vectors/dataAccessors.js').textDecoder = new TextDecoder('utf-8', { ignoreBOM: true });
  driver = loaded;
  return loaded;
}
