import type { Engine } from '../../result/report.js';
import { duckdbModelling } from './duckdb.js';
import { hiveModelling } from './hive.js';
import type { Destination, ModellingDialect } from './modelling-dialect.js';
import { sparkModelling } from './spark.js';
import { trinoModelling } from './trino.js';

export const modellingDialects: Readonly<Record<Engine, (destination: Destination) => ModellingDialect>> = {
  duckdb: duckdbModelling,
  trino: trinoModelling,
  hive: hiveModelling,
  spark: sparkModelling,
};
