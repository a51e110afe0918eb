import { randomBytes } from 'node:crypto';
import { connect } from '../../connectors/connect.js';
import type { ConnectOptions } from '../../connectors/connection.js';
import { modellingDialects } from '../../dialects/modelling/index.js';
import type { Destination } from '../../dialects/modelling/modelling-dialect.js';
import { KeyprobeError } from '../../errors.js';
import { readSpec } from '../../spec/read-spec.js';
import { specFolder } from '../../spec/sources.js';
import type { Model } from '../../spec/spec-schema.js';
import { stopSignal } from '../../stop-signal.js';
import { loadCalendar } from '../calendar/index.js';
import { findTrinoCatalog, isDuckDbFile, parseSchema } from '../destination.js';
import { selectModels } from '../select-models.js';
import { openSession, type Session, type Site } from '../session.js';
import type { BuildReport } from './build-report.js';
import { takeInventory } from './inventory.js';
import { type DateOptions, dateLiteral, loadRange, today } from './load-range.js';
import type { BuildRequest } from './plan-build.js';
import { runBuild, tablesOf } from './run-build.js';

export interface BuildOptions extends Omit<ConnectOptions, 'writable'>, DateOptions {
  /** The spec's path. */
  readonly spec: string;
  /** A DuckDB file or, with `db`, a schema. On Trino it may be `catalog.schema`. */
  readonly into: string;
  /** Names or patterns of the models to build. By default, all. */
  readonly select?: readonly string[];
  readonly onSql?: (sql: string) => void;
  readonly onProgress?: (activity: string) => void;
}

const clearUpMs = 60_000;

async function destinationOf(session: Session, into: string, models: readonly Model[]): Promise<Destination> {
  const { engine } = session.connection.dialect;
  const destination = parseSchema(into, engine);
  if (engine === 'trino') return findTrinoCatalog(session, destination, models);
  if (engine !== 'duckdb') return destination;
  // DuckDB calls `dwd.t` ambiguous where the file is named dwd too.
  const [[catalog] = []] = await session.run('select current_database()');
  return { ...destination, catalog: catalog ?? undefined };
}

/** A transaction ends with its connection. Elsewhere, what is not dropped here is dropped by the next build. */
async function clearUp(site: Site, request: BuildRequest, onSql?: (sql: string) => void): Promise<void> {
  if (site.dialect.publishing === 'transaction') return;
  const session = openSession(site.connection, AbortSignal.timeout(clearUpMs), onSql);
  await takeInventory({ ...site, ...session }, tablesOf(request), request.run).catch(() => undefined);
}

/** Builds a spec's tables. Data that fails the validation gives a `failed` report; any other fault rejects. */
export async function build(options: BuildOptions): Promise<BuildReport> {
  const started = performance.now();
  const { db, into, fullRefresh = false } = options;
  const spec = await readSpec(options.spec);
  const folder = specFolder(options.spec);
  const selected = selectModels(spec, options.select);
  const buildDay = today();
  const range = loadRange(options, selected, buildDay);
  if (db === undefined && !isDuckDbFile(into)) {
    throw new KeyprobeError(
      `Without --db, --into names a DuckDB file, such as ${into}.duckdb. For a schema, give --db.`,
    );
  }
  const calendar = await loadCalendar(spec.calendar, folder, options);

  let queries = 0;
  const onSql = (sql: string): void => {
    queries++;
    options.onSql?.(sql);
  };
  const request: BuildRequest = {
    spec,
    folder,
    selected,
    hasDatabase: db !== undefined,
    fullRefresh,
    buildDay: dateLiteral(buildDay),
    run: randomBytes(3).toString('hex'),
    onActivity: (activity) => options.onProgress?.(activity),
  };
  const { signal, release } = stopSignal(options);
  try {
    const connection = await connect({ ...options, db: db ?? into, writable: true, signal });
    try {
      const session = openSession(connection, signal, onSql);
      const { engine } = connection.dialect;
      const destination = db === undefined ? {} : await destinationOf(session, into, selected);
      const site = { ...session, dialect: modellingDialects[engine]({ ...destination, storage: spec.storage }) };
      for (const setting of site.dialect.settings) await site.run(setting);
      const outcome = await runBuild(site, request, range, calendar).catch(async (error: unknown) => {
        await clearUp(site, request, onSql);
        throw error;
      });
      if (outcome.status === 'failed') await clearUp(site, request, onSql);
      const seconds = Math.round(performance.now() - started) / 1000;
      return { version: 1, command: 'build', engine, into, ...outcome, cost: { queries, seconds } };
    } finally {
      await connection.close();
    }
  } finally {
    release();
  }
}
