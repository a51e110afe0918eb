import { matchTables } from '../connectors/match-tables.js';
import { KeyprobeError } from '../errors.js';
import { resolveName } from '../nearest-name.js';
import type { Model, Spec } from '../spec/spec-schema.js';
import { findNamed, latestViewName, rejectsTableName } from './plan/model-plan.js';
import { parentsFirst } from './plan/order.js';

function refuseTakenNames({ models }: Spec): void {
  for (const { name, history, dedupe } of models) {
    const companions = [...(history ? [latestViewName(name)] : []), ...(dedupe ? [rejectsTableName(name)] : [])];
    const taken = companions.find((companion) => findNamed(models, companion));
    if (taken)
      throw new KeyprobeError(`The model ${name} needs the name ${taken} for itself. Rename the model ${taken}.`);
  }
}

/** The models that the names or patterns stand for, or else all, with parents first. */
export function selectModels(spec: Spec, patterns: readonly string[] = []): Model[] {
  if (spec.models.length === 0)
    throw new KeyprobeError('The spec has no models. Add one, or seed it with keyprobe spec.');
  refuseTakenNames(spec);
  const names = spec.models.map(({ name }) => name);
  const chosen = patterns.flatMap((pattern) =>
    /[*?]/.test(pattern) ? matchTables(pattern, names, 'the spec') : resolveName(pattern, names, 'model', 'the spec'),
  );
  return parentsFirst(spec.models).filter(({ name }) => patterns.length === 0 || chosen.includes(name));
}
