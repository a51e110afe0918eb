import { basename, join, resolve } from 'node:path';
import type { ConnectOptions } from '../../connectors/connection.js';
import { modellingDialects } from '../../dialects/modelling/index.js';
import type { Destination } from '../../dialects/modelling/modelling-dialect.js';
import { KeyprobeError } from '../../errors.js';
import { resolveName } from '../../nearest-name.js';
import { refuseInputAsOutput, writeOutputFile } from '../../output-file.js';
import type { Engine } from '../../result/report.js';
import { readSpec } from '../../spec/read-spec.js';
import { specFolder } from '../../spec/sources.js';
import { loadCalendar } from '../calendar/index.js';
import { dbtProject } from '../dbt/project.js';
import { isDuckDbFile, parseSchema } from '../destination.js';
import { planSpec } from './plan-spec.js';
import { type GeneratedFile, scripts } from './scripts.js';

export interface GenerateOptions extends Omit<ConnectOptions, 'writable'> {
  /** The spec's path. */
  readonly spec: string;
  /** By default `duckdb`. */
  readonly dialect?: Engine;
  /** The schema of the built tables; on Trino it may be `catalog.schema`. By default `dwd`, and none on DuckDB. */
  readonly into?: string;
  /** The kind of the Trino catalog. By default `iceberg` for a catalog of that name, else `hive`. */
  readonly tableFormat?: Destination['tableFormat'];
  /** The folder to write the files to. Without it they are only returned. */
  readonly output?: string;
  /** Writes a dbt project in place of plain scripts. */
  readonly dbt?: boolean;
}

export interface GenerateResult {
  readonly files: readonly GeneratedFile[];
  readonly notes: readonly string[];
}

function destinationOf(dialect: Engine, { into, tableFormat }: GenerateOptions): Destination {
  if (tableFormat && dialect !== 'trino')
    throw new KeyprobeError('--table-format is for --dialect trino. Leave it out.');
  if (dialect === 'duckdb' && (into === undefined || isDuckDbFile(into))) return {};
  return { ...parseSchema(into ?? 'dwd', dialect), tableFormat };
}

/** Writes the SQL that builds a spec's tables. The same spec and sources always give the same files. */
export async function generate(options: GenerateOptions): Promise<GenerateResult> {
  const engine = resolveName(
    options.dialect ?? 'duckdb',
    Object.keys(modellingDialects),
    'dialect',
    'keyprobe',
  ) as Engine;
  const spec = await readSpec(options.spec);
  const folder = specFolder(options.spec);
  const planned = await planSpec(spec, folder, {
    ...options,
    engine,
    destination: destinationOf(engine, options),
  });
  const calendar = await loadCalendar(spec.calendar, folder, options);
  const { output, db, into } = options;
  const given = { ...planned, calendar, specName: basename(options.spec) };
  const files = options.dbt ? await dbtProject({ ...given, db, into, output }) : scripts(given);
  if (output !== undefined) {
    const inputs = [options.spec, ...spec.models.map(({ source }) => resolve(folder, source))];
    for (const { path } of files) await refuseInputAsOutput(join(output, path), inputs);
    for (const { path, content } of files) await writeOutputFile(join(output, path), content);
  }
  return { files, notes: [...planned.notes, ...calendar.notes] };
}
