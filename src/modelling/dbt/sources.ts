import { stemOf } from '../../connectors/duckdb/files/file-format.js';
import { splitQualifiedName } from '../../connectors/remote/locate.js';
import type { TablePlan } from '../plan/model-plan.js';
import { jinjaString, slot, template } from './jinja.js';

interface SourceTable {
  readonly name: string;
  readonly [property: string]: unknown;
}

interface Source {
  readonly name: string;
  readonly database?: string;
  readonly schema?: string;
  readonly tables: SourceTable[];
}

const plainName = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, '_').toLowerCase();

/** dbt quotes a name without escaping it. */
const quotable = (name: string): string => template(name.replaceAll('"', '""'));

function locate({ dialect, model, source: { relation } }: TablePlan): {
  source: Omit<Source, 'tables'>;
  table: SourceTable;
} {
  const description = template(`The source of ${model.name}.`);
  const isTable = /^("([^"]|"")*"\.?)+$/.test(relation);
  if (!isTable) {
    // dbt-duckdb fills placeholders into a location. Those of its `template` formatter start with a dollar sign.
    const meta = { formatter: 'template', external_location: template(relation.split('$').join('$$')) };
    return {
      source: { name: 'files' },
      table: { name: plainName(stemOf(model.source)), description, config: { meta } },
    };
  }
  const [table = '', schema, database] = splitQualifiedName(relation).reverse();
  const usualSchema = dialect.engine === 'duckdb' ? "'main'" : 'target.schema';
  const source = {
    name: plainName(schema === undefined ? 'source' : [database, schema].filter(Boolean).join('_')),
    database: database && quotable(database),
    schema: schema === undefined ? `{{ var('source_schema', ${usualSchema}) }}` : quotable(schema),
    quoting: { database: true, schema: true, identifier: true },
  };
  return { source, table: { name: plainName(table), identifier: quotable(table), description } };
}

function unusedName(wanted: string, taken: readonly { readonly name: string }[]): string {
  return taken.some(({ name }) => name === wanted) ? unusedName(`${wanted}_`, taken) : wanted;
}

/** The plans' sources as dbt declares them, and the plans with `source()` in their place. */
export function declareSources(plans: readonly TablePlan[]): { sources: Source[]; plans: TablePlan[] } {
  const sources: Source[] = [];
  const calls = new Map<string, string>();
  function declare(plan: TablePlan): string {
    const { source, table } = locate(plan);
    let group = sources.find(({ database, schema }) => database === source.database && schema === source.schema);
    if (!group) {
      group = { ...source, name: unusedName(source.name, sources), tables: [] };
      sources.push(group);
    }
    const name = unusedName(table.name, group.tables);
    group.tables.push({ ...table, name });
    return slot(`source(${jinjaString(group.name)}, ${jinjaString(name)})`);
  }
  const declared = plans.map((plan) => {
    const relation = calls.get(plan.source.relation) ?? declare(plan);
    calls.set(plan.source.relation, relation);
    return { ...plan, source: { ...plan.source, relation } };
  });
  return { sources, plans: declared };
}
