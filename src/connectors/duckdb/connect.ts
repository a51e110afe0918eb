import { KeyprobeError } from '../../errors.js';
import type { Connection, ConnectOptions } from '../connection.js';

export async function connectDuckDb(_options: ConnectOptions): Promise<Connection> {
  throw new KeyprobeError('This build has no duckdb connector.');
}
