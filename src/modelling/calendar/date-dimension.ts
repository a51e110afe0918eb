import { type CalendarDialect, calendarDialects } from '../../dialects/calendar/calendar-dialect.js';
import type { Dialect } from '../../dialects/dialect.js';
import { type Calendar, describeKnownYears, weekdays } from './calendar.js';
import { type CalendarTable, type ColumnRule, quotient, selectColumns } from './calendar-table.js';
import { ordinaryYears } from './special-days.js';

/** Years in use that lie at most this far apart are joined up by the years between them. */
const widestFilledGap = 10;

/** Stands for the caller's queries until the SQL is laid out: indenting them would alter a name that spans lines. */
const keysMarker = '<keys>';

const months = 'January February March April May June July August September October November December'.split(' ');

const subquery = (sql: string, alias: string): string => `(\n${sql.replace(/^/gm, '  ')}\n) ${alias}`;

const nameOf = (number: string, names: readonly string[]): string =>
  `case ${number} ${names.map((name, index) => `when ${index + 1} then '${name}'`).join(' ')} end`;

/** Each date that the keys call for. The keys are read once, as Trino would run a shared CTE at each use. */
function selectDays(sql: CalendarDialect): string {
  const { first, last } = ordinaryYears;
  const isOrdinary = (key: string): string => `${key} between ${first}0101 and ${last}1231`;
  const starts = `-- A date from ${first} to ${last} brings its whole year. Any other, such as 9999-12-31, stands alone.
select distinct case when ${isOrdinary('date_key')} then date_key - date_key % 10000 + 101 else date_key end as first_key
from (
  ${keysMarker}
) used_keys
where date_key is not null`;
  const neighbours = `select first_key, lead(first_key) over (order by first_key) as next_key
from ${subquery(starts, 'starts')}`;
  const spans = `-- Gaps of up to ${widestFilledGap} years are filled.
select
  first_key,
  case
    when not (${isOrdinary('first_key')}) then first_key
    when ${isOrdinary('next_key')} and next_key - first_key <= ${widestFilledGap}0000 then next_key - 10000 - 101 + 1231
    else first_key - 101 + 1231
  end as last_key
from ${subquery(neighbours, 'neighbours')}`;
  const firstDay = sql.dateOfKey('first_key');
  return `select ${sql.addDays(firstDay, 'steps.n')} as d
from ${subquery(spans, 'spans')}
${sql.repeatRows(sql.daysBetween(firstDay, sql.dateOfKey('last_key')), 'steps')}`;
}

/** Weeks are counted from a known Monday, because engines' own week functions disagree on ancient dates. */
function selectWeeks(sql: CalendarDialect, days: string): string {
  const sinceMonday = `${sql.daysBetween("date '0001-01-01'", 'd')} % 7`;
  return `select
  d,
  year(d) * 10000 + month(d) * 100 + day(d) as day_key,
  ${sinceMonday} + 1 as weekday_number,
  ${sql.addDays('d', `3 - ${sinceMonday}`)} as thursday
from ${subquery(days, 'dates')}`;
}

/** One row a holiday, with its dates as a list: Trino takes seconds to plan a thousand rows of VALUES. */
function selectSpecialDays(dialect: Dialect, { days }: Calendar): string {
  const { constantRows, splitRows } = calendarDialects[dialect.engine];
  const datesByHoliday = new Map<string, number[]>();
  for (const { dateKey, kind, name = '' } of days) {
    const holiday = kind === 'holiday' ? `true, ${dialect.string(name)}` : "false, ''";
    datesByHoliday.set(holiday, [...(datesByHoliday.get(holiday) ?? []), dateKey]);
  }
  const rows = [...datesByHoliday].map(([holiday, dates]) => [holiday, `'${dates.join()}'`]);
  return `(
select cast(listed.item as int) as special_key, day_off, special_name
from ${constantRows(rows, 'holidays', ['day_off', 'special_name', 'date_keys'])}
${splitRows('date_keys', 'listed')}
) special`;
}

function holidayRules({ days, knownSpans }: Calendar, isWeekend: string): ColumnRule[] {
  const known = knownSpans.map(({ first, last }) => `year(d) between ${first} and ${last}`).join(' or ');
  const flag = (special: string, ordinary: string): string =>
    days.length === 0
      ? 'cast(null as boolean)'
      : `case when special_key is not null then ${special} when ${known} then ${ordinary} end`;
  const unknown = `NULL in a year whose holidays are unknown. ${describeKnownYears(knownSpans)}`;
  return [
    ['is_holiday', 'boolean', flag('day_off', 'false'), `A public holiday. ${unknown}`],
    ['holiday_name', 'text', days.length === 0 ? 'null' : "nullif(special_name, '')", 'The name of the holiday.'],
    [
      'is_working_day',
      'boolean',
      flag('not day_off', `not (${isWeekend})`),
      `Neither a holiday nor a weekend day, or else a make-up working day. ${unknown}`,
    ],
  ];
}

/** Each of `keyQueries` selects one integer column named `date_key`, which may hold NULLs and repeats. */
export function dateDimension(dialect: Dialect, calendar: Calendar, keyQueries: readonly string[]): CalendarTable {
  const sql = calendarDialects[dialect.engine];
  const isWeekend = calendar.weekend.length === 0 ? 'false' : `weekday_number in (${calendar.weekend.join(', ')})`;
  const weekendNames = calendar.weekend.map((day) => weekdays[day - 1]).join(' or ');
  const daysIntoYear = sql.daysBetween(sql.dateOfKey('(year(thursday) * 10000 + 101)'), 'thursday');
  const rules: ColumnRule[] = [
    ['date_key', 'int', 'day_key', 'The date as digits, such as 20210101.'],
    ['full_date', 'date', 'd', 'The date.'],
    ['year', 'int', 'year(d)', 'The calendar year.'],
    ['quarter', 'int', quotient('(month(d) + 2)', 3), '1 to 4.'],
    ['month', 'int', 'month(d)', '1 to 12.'],
    ['month_name', 'text', nameOf('month(d)', months), 'January to December.'],
    ['day_of_month', 'int', 'day(d)', '1 to 31.'],
    ['iso_year', 'int', 'year(thursday)', 'The year that the ISO week belongs to.'],
    ['iso_week', 'int', `${quotient(daysIntoYear, 7)} + 1`, 'The ISO 8601 week, 1 to 53.'],
    ['weekday', 'int', 'weekday_number', '1 is Monday and 7 is Sunday.'],
    ['weekday_name', 'text', nameOf('weekday_number', weekdays), 'Monday to Sunday.'],
    ['is_weekend', 'boolean', `(${isWeekend})`, `${weekendNames || 'Never true'}.`],
    ...holidayRules(calendar, isWeekend),
  ];
  const keys = keyQueries.length > 0 ? keyQueries : ['select cast(null as int) as date_key'];
  const from = [
    subquery(selectWeeks(sql, selectDays(sql)), 'weeks').replace(new RegExp(`( *)${keysMarker}`), (_, margin) =>
      keys.map((query) => margin + query).join(`\n${margin}union all\n`),
    ),
    ...(calendar.days.length > 0 ? [`left join ${selectSpecialDays(dialect, calendar)} on special_key = day_key`] : []),
  ];
  return {
    name: 'dim_date',
    description: 'One row for each date in use, and for the rest of its year.',
    key: 'date_key',
    ...selectColumns(dialect, rules, from.join('\n')),
  };
}
