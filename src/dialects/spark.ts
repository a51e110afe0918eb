import type { Dialect } from './dialect.js';
import { hive } from './hive.js';

export const spark: Dialect = { ...hive, engine: 'spark' };
