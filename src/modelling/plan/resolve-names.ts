import { KeyprobeError } from '../../errors.js';
import { resolveName } from '../../nearest-name.js';
import type { ColumnRule, Model } from '../../spec/spec-schema.js';

/** The model with each column name as `rename` gives it. */
export function renameColumns(model: Model, rename: (name: string) => string): Model {
  const optional = (name: string | undefined): string | undefined => (name === undefined ? name : rename(name));
  const columns = new Map<string, ColumnRule>();
  for (const [written, rule] of model.columns) {
    const name = rename(written);
    if (columns.has(name)) throw new KeyprobeError(`${model.name} lists the column "${name}" twice. Keep one entry.`);
    columns.set(name, rule);
  }
  return {
    ...model,
    businessKey: model.businessKey.map(rename),
    history: model.history && { ...model.history, column: optional(model.history.column) },
    partition: optional(model.partition),
    foreignKeys: model.foreignKeys.map((key) => ({
      ...key,
      columns: key.columns.map(rename),
      asOf: optional(key.asOf),
    })),
    columns,
  };
}

/** The model with each column name as its source spells it. */
export function resolveColumns(model: Model, names: readonly string[]): Model {
  return renameColumns(model, (name) =>
    resolveName(name, names, 'column', `${model.source}, the source of ${model.name}`),
  );
}
