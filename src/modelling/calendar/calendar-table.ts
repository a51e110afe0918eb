import { calendarDialects } from '../../dialects/calendar/calendar-dialect.js';
import { type ColumnType, parseColumnType } from '../../dialects/column-type.js';
import type { Dialect } from '../../dialects/dialect.js';

export interface CalendarColumn {
  readonly name: string;
  readonly type: ColumnType;
  readonly description: string;
}

export interface CalendarTable {
  readonly name: 'dim_date' | 'dim_time';
  readonly description: string;
  readonly key: 'date_key' | 'time_key';
  readonly columns: readonly CalendarColumn[];
  /** One SELECT with no WITH, which Hive would refuse after INSERT and in a subquery. */
  readonly select: string;
}

export type ColumnRule = readonly [
  name: string,
  type: 'int' | 'text' | 'boolean' | 'date',
  expression: string,
  description: string,
];

/** Whole division of numbers that are not negative. `/` alone truncates on Trino only. */
export function quotient(dividend: string, divisor: number): string {
  return `floor(${dividend} / ${divisor})`;
}

export function selectColumns(
  dialect: Dialect,
  rules: readonly ColumnRule[],
  from: string,
): Pick<CalendarTable, 'columns' | 'select'> {
  const spell = (type: string): string => (type === 'text' ? calendarDialects[dialect.engine].textType : type);
  const items = rules.map(([name, type, expression]) => {
    const value = type === 'int' || type === 'text' ? `cast(${expression} as ${spell(type)})` : expression;
    return `  ${value} as ${dialect.name(name)}`;
  });
  return {
    columns: rules.map(([name, type, , description]) => ({ name, type: parseColumnType(spell(type)), description })),
    select: `select\n${items.join(',\n')}\nfrom ${from}`,
  };
}
