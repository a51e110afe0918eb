import { createRequire } from 'node:module';
import type { DuckDBInstance } from '@duckdb/node-api';

type Driver = typeof import('@duckdb/node-api');

/** The part of the driver's native half that opens a database. */
interface Bindings {
  create_config(): object;
  set_config(config: object, name: string, value: string): void;
  open(path: string, config: object): Promise<ConstructorParameters<typeof DuckDBInstance>[0]>;
}

// `import` would first scan the driver's CommonJS files for their exports, which slows every start.
const require = createRequire(import.meta.url);

let driver: Driver | undefined;

export function loadDriver(): Driver {
  if (driver) return driver;
  const loaded: Driver = require('@duckdb/node-api');
  // Its decoder drops a byte-order mark from the start of each value, which makes two unequal values look alike.
  require('@duckdb/node-api/lib/vectors/dataAccessors.js').textDecoder = new TextDecoder('utf-8', { ignoreBOM: true });
  driver = loaded;
  return loaded;
}

/** DuckDB starts on another thread while the driver's JavaScript loads, which takes about as long. */
export async function startInMemory(settings: Readonly<Record<string, string>>): Promise<DuckDBInstance> {
  const bindings: Bindings = createRequire(require.resolve('@duckdb/node-api'))('@duckdb/node-bindings');
  const config = bindings.create_config();
  for (const [name, value] of Object.entries(settings)) bindings.set_config(config, name, value);
  const opening = bindings.open(':memory:', config);
  const { DuckDBInstance } = loadDriver();
  return new DuckDBInstance(await opening);
}
