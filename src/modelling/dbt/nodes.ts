import type { ModellingDialect, TableShape } from '../../dialects/modelling/modelling-dialect.js';
import { queryText, schemaOf } from '../../dialects/modelling/standard.js';
import { integerType } from '../../dialects/modelling/types.js';
import type { Calendar } from '../calendar/index.js';
import { fillStage, publishSection, stageOf, stageShape, validationSections } from '../generate/scripts.js';
import { latestViewName, type TablePlan } from '../plan/model-plan.js';
import { markedComment } from '../plan/table-state.js';
import { type CalendarPlan, planDateTable, planTimeTable } from '../sql/calendar-tables.js';
import { selectLatest } from '../sql/latest-view.js';
import { comment, select } from '../sql/layout.js';
import type { Parent } from '../sql/links.js';
import { anyMark, ownershipGuard } from '../sql/ownership-guard.js';
import { dropTable, type Step, statementsOf, swapIn } from '../sql/publish.js';
import { type LoadRange, readBuilt } from '../sql/rows.js';
import { rejectsShape, selectModel } from '../sql/select-model.js';
import { either, jinjaString, slot, template } from './jinja.js';

/** One dbt model. */
export interface Node {
  readonly name: string;
  readonly type: 'table' | 'view';
  /** The template of its SELECT. */
  readonly select: string;
  /** The body of the macro that builds it, which is given the compiled SELECT as `rows`. */
  readonly load: string;
}

const rows = { select: slot('rows') };

/** As in `keyprobe build`, this is the day in UTC, which is the zone of `run_started_at`. */
export const today = `date '${slot('run_started_at.date()')}'`;

export const refTo = (model: string): string => `ref(${jinjaString(model)})`;

const askedDates: LoadRange = {
  from: `date '${slot("keyprobe_day('load_from', '0001-01-01')")}'`,
  to: `date '${slot("keyprobe_day('load_to', '9999-12-31')")}'`,
};

/** A template for all load dates, or for those that the run's variables ask for. */
function forDates(write: (range: LoadRange) => string): string {
  return either('keyprobe_has_dates()', template(write(askedDates)), template(write({})));
}

/** A table as earlier runs left it. This is no `ref`, so it may be the model itself or one that runs later. */
function builtRows(dialect: ModellingDialect, { name, columns }: Pick<TableShape, 'name' | 'columns'>): string {
  const nulls = columns.map((column) => `cast(null as ${column.type.sql}) as ${dialect.name(column.name)}`);
  return slot(`keyprobe_built(${jinjaString(name)}, ${jinjaString(`select ${nulls.join(', ')} where false`)})`);
}

/** The calls that run the steps. dbt reports on the one that takes the model's rows. */
function calls(dialect: ModellingDialect, steps: readonly Step[] | ((range: LoadRange) => readonly Step[])): string {
  const statements = (range: LoadRange): string[] =>
    (typeof steps === 'function' ? steps(range) : steps)
      .flatMap((step) => statementsOf(dialect, step))
      .map((sql) => sql.replaceAll(schemaOf(dialect, dialect.destination), slot('here')));
  return statements({})
    .map((sql, index) => {
      const name = sql.includes(rows.select) ? "'main'" : sql.startsWith('select') ? "'check', fetch_result=true" : '';
      return `{% call statement(${name}) %}\n${forDates((range) => statements(range)[index] ?? sql)}\n{% endcall %}`;
    })
    .join('\n');
}

function start(dialect: ModellingDialect, names: readonly string[]): Step[] {
  return [...dialect.settings, ...ownershipGuard(dialect, new Map(names.map((name) => [name, anyMark])))];
}

function selectRows(plan: TablePlan, plans: readonly TablePlan[], range: LoadRange): string {
  const parentOf = (name: string): Parent | undefined => {
    const parent = plans.find(({ model }) => model.name === name);
    if (!parent) return undefined;
    const runsFirst = plans.indexOf(parent) < plans.indexOf(plan);
    if (runsFirst) return { plan: parent, built: readBuilt(parent, slot(refTo(name))) };
    return { plan: parent, loaded: parent.source, built: readBuilt(parent, builtRows(plan.dialect, parent.shape)) };
  };
  return queryText(selectModel(plan, { range, parentOf }));
}

function validate(plan: TablePlan, range: LoadRange): Step[] {
  const { dialect, model } = plan;
  const isUndated = model.history && model.history.column === undefined;
  const excludesToday = range.from ? `${today} not between ${range.from} and ${range.to}` : 'false';
  const pastDate = `${model.name} is a snapshot with no date column, so it cannot be built for a past date.`;
  return [
    ...(isUndated ? [select([dialect.stopWhen(excludesToday, pastDate)])] : []),
    ...validationSections(plan, range, slot('built')).flatMap(([, steps]) => steps),
  ];
}

export function modelNode(plan: TablePlan, plans: readonly TablePlan[]): Node {
  const { dialect, shape } = plan;
  const tables = plan.model.dedupe ? [shape, rejectsShape(plan)] : [shape];
  const names = tables.map(({ name }) => name);
  const run = (steps: readonly Step[]): string => calls(dialect, steps);
  const load = [
    `{% set built %}${template(builtRows(dialect, shape))}{% endset %}`,
    run(start(dialect, names)),
    '{% if not should_full_refresh() %}',
    run(ownershipGuard(dialect, new Map([[shape.name, shape.comment]]))),
    '{% endif %}',
    '\n{# Stage #}',
    run(fillStage(dialect, stageShape(plan), rows)),
    '\n{# Validate: this fails where the load must not be published #}',
    calls(dialect, (range) => validate(plan, range)),
    '\n{# Publish #}',
    '{% if should_full_refresh() %}',
    run(names.map((name) => dropTable(dialect, name))),
    '{% endif %}',
    run(tables.flatMap((table) => dialect.createTable(dialect.relation(table.name), table, true))),
    run(publishSection(plan)[1]),
  ];
  const note = comment('The rows of one load. They are validated, then added to the history that the table keeps.');
  const query = forDates((range) => selectRows(plan, plans, range));
  return { name: shape.name, type: 'table', select: `${note}\n${query}`, load: load.join('\n') };
}

export function latestNode(plan: TablePlan, description: string): Node | undefined {
  const { dialect, model } = plan;
  const query = selectLatest(plan, slot(refTo(model.name)));
  if (query === undefined) return undefined;
  const name = latestViewName(model.name);
  const create = dialect.createView(dialect.relation(name), markedComment(description, {}), rows.select);
  return { name, type: 'view', select: template(query), load: calls(dialect, [...start(dialect, [name]), ...create]) };
}

export function calendarNode(dialect: ModellingDialect, { shape, select: query }: CalendarPlan): Node {
  const { name } = shape;
  const steps = [
    ...start(dialect, [name]),
    ...fillStage(dialect, shape, rows),
    ...dialect.createTable(dialect.relation(name), shape, true),
    ...swapIn(dialect, stageOf(name), name, true),
  ];
  return { name, type: 'table', select: template(query), load: calls(dialect, steps) };
}

export function calendarPlans(
  dialect: ModellingDialect,
  plans: readonly TablePlan[],
  calendar: Calendar,
): CalendarPlan[] {
  const used = plans.flatMap(({ model, columns }) =>
    columns
      .filter(({ kind }) => kind === 'date-key')
      .map(({ name }) => `select distinct ${dialect.name(name)} as date_key from ${slot(refTo(model.name))}`),
  );
  const known = builtRows(dialect, { name: 'dim_date', columns: [{ name: 'date_key', type: integerType }] });
  return [planDateTable(dialect, calendar, [...used, `select date_key from ${known} known`]), planTimeTable(dialect)];
}
