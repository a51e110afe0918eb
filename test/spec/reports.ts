import { seedSpec } from '../../src/spec/seed-spec.js';

/** A profiled table. `columns` maps names to a type or to a column's fields; the first column is the key by default. */
export function table(name, columns, { key = Object.keys(columns).slice(0, 1), ...fields } = {}) {
  return {
    name,
    source: name,
    sourceKind: 'table',
    rows: 100,
    verdict: 'key',
    scope: { wholeTable: true },
    key: key && { duplicateRows: 0, nullRows: 0, reasons: [], ...(Array.isArray(key) ? { columns: key } : key) },
    history: null,
    alternatives: [],
    columns: Object.entries(columns).map(([column, details]) => ({
      name: column,
      nulls: 0,
      ...(typeof details === 'string' ? { type: details } : details),
    })),
    foreignKeys: [],
    cost: { queries: 1, seconds: 0 },
    ...fields,
  };
}

export const link = (columns, parent, references = columns) => ({ columns, table: parent, references, orphanRows: 0 });

export const seed = (tables, options = {}) => seedSpec({ version: 1, tables }, options);

/** The model that is seeded for the first table. */
export const modelOf = (...tables) => seed(tables).spec.models[0];
