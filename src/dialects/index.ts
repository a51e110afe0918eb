import type { Engine } from '../result/report.js';
import type { Dialect } from './dialect.js';
import { duckdb } from './duckdb.js';
import { hive } from './hive.js';
import { spark } from './spark.js';
import { trino } from './trino.js';

export const dialects: Readonly<Record<Engine, Dialect>> = { duckdb, trino, hive, spark };
