import type { Dialect } from './dialect.js';
import { standard } from './standard.js';

export const duckdb: Dialect = { ...standard, engine: 'duckdb' };
