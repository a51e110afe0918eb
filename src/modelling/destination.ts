import { looksLikePath } from '../connectors/duckdb/files/locate-files.js';
import { splitQualifiedName } from '../connectors/remote/locate.js';
import type { Destination } from '../dialects/modelling/modelling-dialect.js';
import { KeyprobeError } from '../errors.js';
import type { Engine } from '../result/report.js';
import type { Model } from '../spec/spec-schema.js';
import type { Session } from './session.js';

export function isDuckDbFile(into: string): boolean {
  return /\.(duckdb|ddb|db)$|[\\/]/i.test(into);
}

/** Reads `schema`, or on Trino also `catalog.schema`. */
export function parseSchema(into: string, engine: Engine): Destination {
  const [schema, catalog, ...others] = isDuckDbFile(into) ? [] : splitQualifiedName(into).reverse();
  if (schema === undefined || others.length > 0 || (catalog !== undefined && engine !== 'trino')) {
    const shape = engine === 'trino' ? 'dwd or iceberg.dwd' : 'dwd';
    throw new KeyprobeError(`Here --into names a schema, such as ${shape}, and "${into}" is not one.`);
  }
  return { catalog, schema };
}

/** Completes a destination on Trino with the session's catalog, its kind, and the Hive catalogs that are read. */
export async function findTrinoCatalog(
  session: Session,
  destination: Destination,
  models: readonly Model[],
): Promise<Destination> {
  const rows = await session.run('select catalog_name, connector_name, current_catalog from system.metadata.catalogs');
  const home = rows[0]?.[2] ?? undefined;
  const connectorOf = (name: string | undefined): string | undefined =>
    rows.find(([other]) => other === name)?.[1] ?? undefined;
  const catalog = destination.catalog?.toLowerCase() ?? home;
  const connector = connectorOf(catalog);
  if (connector === undefined) {
    const cause = catalog ? `Trino has no catalog "${catalog}"` : 'The URL names no catalog';
    throw new KeyprobeError(`${cause}. Write --into as catalog.schema.`);
  }
  const tableFormat = (['hive', 'iceberg'] as const).find((format) => connector.startsWith(format));
  if (!tableFormat) {
    throw new KeyprobeError(
      `keyprobe builds in Hive and Iceberg catalogs, and ${catalog} is a ${connector} catalog. Name another with --into catalog.schema.`,
    );
  }
  const tables = models.filter(({ source }) => !looksLikePath(source));
  const read = tables.flatMap(({ source }) => splitQualifiedName(source).at(-3)?.toLowerCase() ?? home ?? []);
  const hiveSources = [...new Set(read)].filter((name) => connectorOf(name)?.startsWith('hive'));
  return { ...destination, catalog, tableFormat, hiveSources };
}
