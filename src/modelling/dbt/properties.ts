import type { ModellingDialect, TableColumn } from '../../dialects/modelling/modelling-dialect.js';
import { fieldNamed, type PlannedColumn, type TablePlan } from '../plan/model-plan.js';
import { keyFields } from '../sql/checks.js';
import { template } from './jinja.js';
import { refTo } from './nodes.js';

interface Test {
  readonly name: 'unique' | 'not_null' | 'relationships' | 'accepted_values';
  readonly arguments?: Readonly<Record<string, unknown>>;
  readonly config?: { readonly severity: 'warn' | 'error'; readonly where?: string };
}

const keyTests: readonly Test[] = [{ name: 'unique' }, { name: 'not_null' }];

/** dbt takes a test's argument that looks like `var(...)` for a call. */
function argument(text: string): string {
  return /^\s*(env_var|ref|var|source|doc)\s*\(/.test(text) ? `{{ '' }}${template(text)}` : template(text);
}

function relationship(model: string, field: string, severity: 'warn' | 'error' = 'error'): Test {
  return { name: 'relationships', arguments: { to: refTo(model), field: argument(field) }, config: { severity } };
}

/** What `keyprobe build` only reports, such as an orphan or a code with no label, only warns here. */
function testsOf(plan: TablePlan, column: PlannedColumn, plans: readonly TablePlan[]): readonly Test[] {
  const { dialect } = plan;
  if (column.kind === 'surrogate-key') return keyTests;
  if (column.kind === 'date-key') return [relationship('dim_date', 'date_key')];
  if (column.kind === 'time-key') return [relationship('dim_time', 'time_key')];
  const link = plan.links.find((candidate) => candidate.column === column.name);
  const parent = plans.find(({ model }) => model.name === link?.parent);
  if (link && parent) {
    const given = link.fields.map(({ holder }) => `${dialect.name(holder)} is not null`).join(' and ');
    return [
      // A load date that is built again may lose a version which earlier rows point to.
      relationship(link.parent, dialect.name(parent.key), parent.loadDate ? 'warn' : 'error'),
      { name: 'not_null', config: { severity: 'warn', where: template(given) } },
    ];
  }
  const rule = column.kind === 'value' ? fieldNamed(plan.fields, column.source).rule : {};
  if (rule.codes?.size) {
    // dbt puts each value between quotes as it is.
    const values = [...new Set(rule.codes.values())].map((label) => argument(dialect.string(label).slice(1, -1)));
    return [{ name: 'accepted_values', arguments: { values }, config: { severity: 'warn' } }];
  }
  const isKeyPart = column.kind === 'business-key' || keyFields(plan).some(({ holder }) => holder === column.name);
  return isKeyPart || rule.trueWhen ? [{ name: 'not_null' }] : [];
}

function spell({ name, ...settings }: Test): unknown {
  return Object.keys(settings).length === 0 ? name : { [name]: settings };
}

function describe<Column extends TableColumn>(
  dialect: ModellingDialect,
  table: { readonly name: string; readonly description?: string; readonly columns: readonly Column[] },
  tests: (column: Column) => readonly Test[],
): object {
  // For a test under a column, dbt quotes the name without escaping it. It does not render `column_name`.
  const isOdd = ({ name }: Column): boolean => name.includes('"');
  const listed = (items: readonly Test[]): unknown[] | undefined => (items.length > 0 ? items.map(spell) : undefined);
  const apart = table.columns.filter(isOdd).flatMap((column) =>
    tests(column).map((test) => ({
      ...test,
      arguments: { column_name: dialect.name(column.name), ...test.arguments },
    })),
  );
  return {
    name: table.name,
    description: table.description && template(table.description),
    data_tests: listed(apart),
    columns: table.columns.map((column) => ({
      name: template(column.name),
      quote: true,
      description: column.comment && template(column.comment),
      data_tests: isOdd(column) ? undefined : listed(tests(column)),
    })),
  };
}

export function modelProperties(plan: TablePlan, plans: readonly TablePlan[]): object {
  const { name, description = `Built from ${plan.model.source}.` } = plan.model;
  return describe(plan.dialect, { name, description, columns: plan.columns }, (column) => testsOf(plan, column, plans));
}

/** For a table or view whose only test is that its first column is a key. */
export function keyedProperties(
  dialect: ModellingDialect,
  table: { readonly name: string; readonly description: string; readonly columns: readonly TableColumn[] },
): object {
  return describe(dialect, table, (column) => (column === table.columns[0] ? keyTests : []));
}
