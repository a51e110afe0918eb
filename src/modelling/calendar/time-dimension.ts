import { calendarDialects } from '../../dialects/calendar/calendar-dialect.js';
import type { Dialect } from '../../dialects/dialect.js';
import { type CalendarTable, type ColumnRule, selectColumns } from './calendar-table.js';

export function timeDimension(dialect: Dialect): CalendarTable {
  const { repeatRows, textType } = calendarDialects[dialect.engine];
  const clock = ['h.n', 'm.n', 's.n'].map((part) => `lpad(cast(${part} as ${textType}), 2, '0')`).join(", ':', ");
  const period = `case when h.n < 6 then 'night' when h.n < 12 then 'morning' when h.n < 18 then 'afternoon' else 'evening' end`;
  const rules: ColumnRule[] = [
    ['time_key', 'int', 'h.n * 10000 + m.n * 100 + s.n', 'The time as digits: 120101 is 12:01:01.'],
    ['time_of_day', 'text', `concat(${clock})`, 'The time as text, such as 12:01:01.'],
    ['hour', 'int', 'h.n', '0 to 23.'],
    ['minute', 'int', 'm.n', '0 to 59.'],
    ['second', 'int', 's.n', '0 to 59.'],
    ['second_of_day', 'int', 'h.n * 3600 + m.n * 60 + s.n', 'Seconds since midnight.'],
    [
      'period_of_day',
      'text',
      period,
      'night from 00:00, morning from 06:00, afternoon from 12:00, evening from 18:00.',
    ],
  ];
  const from = ['(select 1 as one) seed', repeatRows('23', 'h'), repeatRows('59', 'm'), repeatRows('59', 's')];
  return {
    name: 'dim_time',
    description: 'One row for each second of the day.',
    key: 'time_key',
    ...selectColumns(dialect, rules, from.join('\n')),
  };
}
