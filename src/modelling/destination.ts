import { splitQualifiedName } from '../connectors/remote/locate.js';
import type { Destination } from '../dialects/modelling/modelling-dialect.js';
import { trino } from '../dialects/trino.js';
import { KeyprobeError } from '../errors.js';
import type { Engine } from '../result/report.js';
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

/** Completes a destination on Trino with the session's catalog, and with that catalog's kind. */
export async function findTrinoCatalog(session: Session, destination: Destination): Promise<Destination> {
  const wanted =
    destination.catalog === undefined ? 'current_catalog' : trino.string(destination.catalog.toLowerCase());
  const [[catalog, connector] = []] = await session.run(
    `select catalog_name, connector_name from system.metadata.catalogs where catalog_name = ${wanted}`,
  );
  if (!catalog) {
    const cause = destination.catalog ? `Trino has no catalog "${destination.catalog}"` : 'The URL names no catalog';
    throw new KeyprobeError(`${cause}. Write --into as catalog.schema.`);
  }
  const tableFormat = (['hive', 'iceberg'] as const).find((format) => connector?.startsWith(format));
  if (tableFormat) return { ...destination, catalog, tableFormat };
  throw new KeyprobeError(
    `keyprobe builds in Hive and Iceberg catalogs, and ${catalog} is a ${connector} catalog. Name another with --into catalog.schema.`,
  );
}
