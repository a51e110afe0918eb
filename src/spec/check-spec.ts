import { KeyprobeError } from '../errors.js';
import type { RunOptions, TableClaim } from '../profiling/options.js';
import type { Report } from '../result/report.js';
import { readSpec } from './read-spec.js';
import { rowKeyOf } from './row-key.js';
import { sourcePath, specFolder } from './sources.js';
import type { Spec } from './spec-schema.js';

/** What a build will demand of each source. */
function claimsOf(spec: Spec, folder: string, hasDatabase: boolean): TableClaim[] {
  const businessKeys = new Map(spec.models.map(({ name, businessKey }) => [name, businessKey]));
  return spec.models.map((model) => {
    const key = rowKeyOf(model);
    return {
      name: model.name,
      source: sourcePath(model, folder, hasDatabase) ?? model.source,
      sheet: model.sheet,
      encoding: model.encoding,
      key,
      where: model.where,
      dedupe: model.dedupe !== undefined,
      loadColumn: key.some((name) => name === model.partition) ? undefined : model.partition,
      foreignKeys: model.foreignKeys.map(({ columns, model: table, maxOrphans }) => ({
        columns,
        table,
        references: businessKeys.get(table) ?? [],
        maxOrphans,
      })),
    };
  });
}

/** Tests every key and foreign key in a spec against its sources. */
export async function checkSpec(path: string, options: RunOptions = {}): Promise<Report> {
  const spec = await readSpec(path);
  if (spec.models.length === 0) {
    throw new KeyprobeError(`${path} has no models, so there is nothing to check. Add one, or uncomment one.`);
  }
  const { checkClaims } = await import('../profiling/check.js');
  return checkClaims(claimsOf(spec, specFolder(path), options.db !== undefined), options);
}
