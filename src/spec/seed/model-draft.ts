import type { Dialect } from '../../dialects/dialect.js';
import type { TableReport } from '../../result/report.js';
import { withheldFilter } from '../../result/without-values.js';
import { isTextFile } from '../sources.js';
import type { Model } from '../spec-schema.js';
import { keyEvidence, obstacleOf } from './evidence.js';
import { freeName, snakeName, tableStem } from './names.js';
import { chooseRole } from './role.js';
import { chooseGrain } from './times.js';

/** A model before its links and columns, with what is to be said about it. */
export interface ModelDraft {
  readonly model: Model;
  readonly keyEvidence: readonly string[];
  readonly historyEvidence: readonly string[];
  /** Why the model is written commented out, and the way forward. Empty where it can be built. */
  readonly obstacle: readonly string[];
}

export interface DraftContext extends Pick<Model, 'source' | 'sheet' | 'encoding'> {
  readonly dialect: Dialect;
  readonly isParent: boolean;
  readonly isFreeName: (name: string) => boolean;
}

/** The key is proven only on the filtered rows, so the model keeps the filter, unless it just picks load dates. */
function lastingFilter({ scope, loadColumn, partitionColumns = [] }: TableReport): string | undefined {
  const words = scope.where?.toLowerCase().split(/[^\p{L}\p{N}_]+/u) ?? [];
  const picksLoads = [loadColumn, ...partitionColumns].some((name) => name && words.includes(name.toLowerCase()));
  return picksLoads || scope.where === withheldFilter ? undefined : scope.where;
}

export function draftModel(table: TableReport, context: DraftContext): ModelDraft {
  const grain = chooseGrain(table, table.key?.columns ?? []);
  const role = chooseRole(table, grain.businessKey, context.isParent);
  const name = `${role === 'fact' ? 'fact' : 'dim'}_${tableStem(table.name)}`;
  const proven = table.verdict === 'key' ? table.key : null;
  return {
    model: {
      name: freeName([name, `${name}_${snakeName(context.sheet ?? '') || 'source'}`], context.isFreeName),
      source: context.source,
      sheet: context.sheet,
      encoding: isTextFile(table) ? context.encoding : undefined,
      role,
      description: table.comment || undefined,
      businessKey: grain.businessKey,
      history: grain.history,
      partition: grain.partition,
      where: lastingFilter(table),
      foreignKeys: [],
      columns: new Map(),
    },
    keyEvidence: proven ? keyEvidence(table, proven) : ['Not proven.'],
    historyEvidence: proven ? [grain.evidence] : [],
    obstacle: obstacleOf(table, grain, context.dialect),
  };
}
