import type { Dialect } from './dialect.js';
import { standard } from './standard.js';

export const trino: Dialect = { ...standard, engine: 'trino' };
