import type { ModellingDialect, TableShape } from '../../dialects/modelling/modelling-dialect.js';
import { type Calendar, type CalendarTable, dateDimension, timeDimension } from '../calendar/index.js';
import type { ModelPlan } from '../plan/model-plan.js';
import { digestOf, markedComment } from '../plan/table-state.js';
import { storedType } from './convert.js';
import { select, where } from './layout.js';
import { inRange, type LoadRange, storedValue } from './rows.js';

export interface CalendarPlan {
  readonly shape: TableShape;
  /** Changes with the columns and the holidays, not with the dates in use. */
  readonly digest: string;
  readonly select: string;
}

function planTable(dialect: ModellingDialect, table: CalendarTable, rules: string): CalendarPlan {
  const digest = digestOf(rules);
  const columns = table.columns.map(({ name, type, description }) => ({
    name,
    type: storedType(dialect, type),
    comment: description,
  }));
  const shape = { name: table.name, comment: markedComment(table.description, { digest }), columns };
  return { shape, digest, select: table.select };
}

export function planTimeTable(dialect: ModellingDialect): CalendarPlan {
  const table = timeDimension(dialect);
  return planTable(dialect, table, table.select);
}

export function planDateTable(
  dialect: ModellingDialect,
  calendar: Calendar,
  keyQueries: readonly string[],
): CalendarPlan {
  return planTable(dialect, dateDimension(dialect, calendar, keyQueries), dateDimension(dialect, calendar, []).select);
}

/** One query for each date key of a built table, over the given load dates. */
export function dateKeyQueries(plan: ModelPlan, range: LoadRange): string[] {
  const { dialect, loadDate } = plan;
  const loaded = where([loadDate && inRange(plan, range, storedValue(plan, loadDate))]);
  return plan.columns
    .filter(({ kind }) => kind === 'date-key')
    .map(({ name }) =>
      select([`distinct ${dialect.name(name)} as date_key`], `from ${dialect.relation(plan.model.name)}`, loaded),
    );
}

/** The keys that dim_date has, which a build of only some models or dates must keep. */
export function knownDateKeys(dialect: ModellingDialect): string {
  return `select date_key from ${dialect.relation('dim_date')}`;
}
