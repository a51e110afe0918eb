import type { Calendar } from '../calendar/index.js';
import type { TableState } from '../plan/table-state.js';
import { runCount, type Site } from '../session.js';
import {
  type CalendarPlan,
  dateKeyQueries,
  knownDateKeys,
  planDateTable,
  planTimeTable,
} from '../sql/calendar-tables.js';
import { parenthesised, select, unionAll } from '../sql/layout.js';
import { fillTable, scratchName, swapIn } from '../sql/publish.js';
import type { LoadRange } from '../sql/rows.js';
import type { Load } from './load.js';
import { runSteps } from './run-steps.js';

export interface CalendarWork {
  readonly calendar: Calendar;
  /** Of the tables as they are built. */
  readonly dateState?: TableState;
  readonly timeState?: TableState;
  readonly run: string;
}

function replace(site: Site, { shape, select }: CalendarPlan, exists: boolean, run: string): Promise<void> {
  const stage = scratchName(shape.name, `stage_${run}`);
  return runSteps(site, [
    ...fillTable(site.dialect, stage, shape, { select }),
    ...swapIn(site.dialect, stage, shape.name, exists),
  ]);
}

async function lacksDates(site: Site, keyQueries: readonly string[]): Promise<boolean> {
  if (keyQueries.length === 0) return false;
  const missing = select(
    ['count(*)'],
    `from ${parenthesised(unionAll(keyQueries))} k`,
    `left join ${site.dialect.relation('dim_date')} d on d.date_key = k.date_key`,
    'where k.date_key is not null and d.date_key is null',
  );
  return (await runCount(site, missing)) > 0;
}

/** Brings dim_date and dim_time up to date with the published models. Most days that takes one query. */
export async function publishCalendar(
  site: Site,
  work: CalendarWork,
  loads: readonly Load[],
  range: LoadRange,
): Promise<void> {
  const { dialect } = site;
  const { calendar, dateState, timeState, run } = work;
  const used = loads.flatMap(({ plan, changes }) => dateKeyQueries(plan, changes || !dateState ? {} : range));
  const dates = planDateTable(dialect, calendar, [...used, ...(dateState ? [knownDateKeys(dialect)] : [])]);
  if (dateState?.digest !== dates.digest || (await lacksDates(site, used))) {
    await replace(site, dates, dateState !== undefined, run);
  }
  const times = planTimeTable(dialect);
  const isEmpty = async (): Promise<boolean> =>
    (await site.run(`select 1 from ${dialect.relation('dim_time')} limit 1`)).length === 0;
  // The generated SQL creates the table first and fills it after.
  if (timeState?.digest !== times.digest || (await isEmpty())) await replace(site, times, timeState !== undefined, run);
}
