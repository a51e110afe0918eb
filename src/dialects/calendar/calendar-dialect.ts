import type { Engine } from '../../result/report.js';

/** The date arithmetic and row generators that engines spell differently. Every argument is SQL. */
export interface CalendarDialect {
  readonly textType: string;
  /** The date that an integer such as 20210101 spells. */
  dateOfKey(key: string): string;
  addDays(date: string, days: string): string;
  daysBetween(first: string, last: string): string;
  /** Follows a table in FROM, and repeats each of its rows with `alias.n` running from 0 to `last`. */
  repeatRows(last: string, alias: string): string;
  /** Follows a table in FROM, and repeats each of its rows with `alias.item` for each part of a text with commas. */
  splitRows(list: string, alias: string): string;
  /** A relation of constant rows, of which there is at least one. */
  constantRows(rows: readonly (readonly string[])[], alias: string, columns: readonly string[]): string;
}

const standard: Pick<CalendarDialect, 'textType' | 'daysBetween' | 'splitRows' | 'constantRows'> = {
  textType: 'varchar',
  daysBetween: (first, last) => `date_diff('day', ${first}, ${last})`,
  splitRows: (list, alias) => `cross join unnest(split(${list}, ',')) as ${alias} (item)`,
  constantRows: (rows, alias, columns) =>
    `(values\n${rows.map((row) => `  (${row.join(', ')})`).join(',\n')}\n) as ${alias} (${columns.join(', ')})`,
};

const duckdb: CalendarDialect = {
  ...standard,
  dateOfKey: (key) => `make_date(${key} // 10000, ${key} // 100 % 100, ${key} % 100)`,
  addDays: (date, days) => `(${date} + cast(${days} as integer))`,
  repeatRows: (last, alias) => `cross join unnest(generate_series(0, ${last})) as ${alias} (n)`,
};

const trino: CalendarDialect = {
  ...standard,
  dateOfKey: (key) => `cast(format('%04d-%02d-%02d', ${key} / 10000, ${key} / 100 % 100, ${key} % 100) as date)`,
  addDays: (date, days) => `date_add('day', ${days}, ${date})`,
  repeatRows: (last, alias) => `cross join unnest(sequence(0, ${last})) as ${alias} (n)`,
};

const hive: CalendarDialect = {
  textType: 'string',
  dateOfKey: (key) => `cast(printf('%04d-%02d-%02d', ${key} div 10000, ${key} div 100 % 100, ${key} % 100) as date)`,
  addDays: (date, days) => `date_add(${date}, cast(${days} as int))`,
  daysBetween: (first, last) => `datediff(${last}, ${first})`,
  // Hive has no sequence(), so the gaps between spaces are numbered.
  repeatRows: (last, alias) => `lateral view posexplode(split(space(${last}), ' ')) ${alias} as n, blank`,
  splitRows: (list, alias) => `lateral view explode(split(${list}, ',')) ${alias} as item`,
  // Before version 4, Hive takes VALUES only in an INSERT.
  constantRows: (rows, alias, columns) =>
    `(select inline(array(\n${rows.map((row) => `  struct(${row.join(', ')})`).join(',\n')}\n)) as (${columns.join(', ')})) ${alias}`,
};

const spark: CalendarDialect = { ...hive, constantRows: standard.constantRows };

export const calendarDialects: Readonly<Record<Engine, CalendarDialect>> = { duckdb, trino, hive, spark };
