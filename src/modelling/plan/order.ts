import type { Model } from '../../spec/spec-schema.js';

/** Parents before their children, as far as cycles allow, and otherwise in the spec's order. */
export function parentsFirst(models: readonly Model[]): Model[] {
  const seen = new Set<Model>();
  const ordered: Model[] = [];
  const visit = (model: Model): void => {
    if (seen.has(model)) return;
    seen.add(model);
    const parents = model.foreignKeys.map((key) => key.model);
    models.filter(({ name }) => parents.includes(name)).forEach(visit);
    ordered.push(model);
  };
  models.forEach(visit);
  return ordered;
}
