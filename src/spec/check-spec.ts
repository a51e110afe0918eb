import { resolve } from 'node:path';
import { KeyprobeError } from '../errors.js';
import type { RunOptions, TableClaim } from '../profiling/options.js';
import type { Report } from '../result/report.js';
import { readSpec } from './read-spec.js';
import { rowKeyOf } from './row-key.js';
import { specFolder } from './sources.js';
import type { Spec } from './spec-schema.js';

/** What a build will demand of each source. `locate` gives the name by which a connection finds a model's source. */
export function claimsOf(spec: Spec, locate: (source: string) => string): TableClaim[] {
  const businessKeys = new Map(spec.models.map(({ name, businessKey }) => [name, businessKey]));
  return spec.models.map((model) => {
    const key = rowKeyOf(model);
    return {
      name: model.name,
      source: locate(model.source),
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
  const locate = (source: string): string => (options.db === undefined ? resolve(specFolder(path), source) : source);
  return checkClaims(claimsOf(spec, locate), options);
}
