import type { ColumnType } from '../../dialects/column-type.js';
import type { ModellingDialect } from '../../dialects/modelling/modelling-dialect.js';
import { timestampType } from '../../dialects/modelling/types.js';
import { timeKindOf } from '../../spec/output-columns.js';
import { keyText, type Value } from './key-text.js';
import { indent } from './layout.js';
import { toIsoText } from './time-pattern.js';

const date = '[0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2}';
const clock = '[ T][0-9]{1,2}:[0-9]{2}(:[0-9]{2}([.][0-9]+)?)?';
const offset = ' ?(Z|[+-][0-9]{2}(:?[0-9]{2})?)';
const endOfYear9999 = 253_402_300_800_000;

export function toTimestamp(dialect: ModellingDialect, value: string): string {
  return `cast(${value} as ${dialect.typeName(timestampType)})`;
}

function textOf(dialect: ModellingDialect, value: Value): string {
  return value.type.kind === 'text' ? `trim(${value.sql})` : keyText(dialect, value);
}

function readEpoch(dialect: ModellingDialect, value: string, format: string): string {
  const millis = `${dialect.tryCast(value, 'decimal(22,3)')}${format === 'epoch_seconds' ? ' * 1000' : ''}`;
  return `case when abs(${millis}) < ${endOfYear9999} then ${dialect.fromEpochMillis(`cast(${millis} as bigint)`)} end`;
}

/** Only spellings that start with the year are read unasked: they have one meaning. */
function readUnformatted(dialect: ModellingDialect, value: Value): string {
  const text = textOf(dialect, value);
  const spelled = (pattern: string): string => dialect.matches(text, `^${pattern}$`);
  const hasDigits = (count: number): string =>
    value.type.kind === 'integer'
      ? `${value.sql} between ${10 ** (count - 1)} and ${10 ** count - 1}`
      : spelled(`[0-9]{${count}}`);
  const cases = [
    `when ${hasDigits(8)} then ${dialect.readDigits(text, false)}`,
    `when ${hasDigits(14)} then ${dialect.readDigits(text, true)}`,
  ];
  if (value.type.kind === 'text') {
    cases.push(`when ${spelled(`${date}(${clock})?`)} then ${dialect.readLocal(text)}`);
    cases.push(`when ${spelled(date + clock + offset)} then ${dialect.readZoned(text)}`);
  }
  return `case\n${indent(cases.join('\n'))}\nend`;
}

/** The day that `readTime` gives wherever `applies` holds, with no CASE for the usual spellings of a day. */
export function readDayPlainly(
  dialect: ModellingDialect,
  value: Value,
  format?: string,
): { applies: string; day: string } | undefined {
  const text = textOf(dialect, value);
  if (format === undefined) {
    return {
      applies: dialect.matches(text, '^([0-9]{8}|[0-9]{4}-[0-9]{2}-[0-9]{2})$'),
      day: dayOf(toTimestamp(dialect, dialect.replace(text, '^(....)-?(..)-?(..)$', '$1-$2-$3'))),
    };
  }
  if (format.startsWith('epoch_')) return undefined;
  const { fits, respelled, zoned } = toIsoText(dialect, text, format);
  return zoned ? undefined : { applies: fits, day: dayOf(dialect.readLocal(respelled)) };
}

/** The time that a value means, as a timestamp with no zone: an instant is taken in UTC. NULL where it means none. */
export function readTime(dialect: ModellingDialect, value: Value, format?: string): string {
  const { sql, type } = value;
  if (type.kind === 'timestamp') return type.zoned ? dialect.toUtc(sql, type) : sql;
  if (type.kind === 'date') return toTimestamp(dialect, sql);
  if (format === undefined) return readUnformatted(dialect, value);
  if (/^epoch_(seconds|millis)$/.test(format)) return readEpoch(dialect, sql, format);
  const iso = toIsoText(dialect, textOf(dialect, value), format);
  return iso.zoned ? dialect.readZoned(iso.sql) : dialect.readLocal(iso.sql);
}

/** Whether every value of a column means a whole day. */
export function meansDays(type: ColumnType, format: string | undefined): boolean {
  return timeKindOf(type, { format }) === 'date';
}

export function dayOf(time: string): string {
  return `cast(${time} as date)`;
}

/** The recipe's text for a history value: the date or timestamp that it means. `time` is what `readTime` gives. */
export function historyText(dialect: ModellingDialect, value: Value, time: string, format?: string): string {
  const dateText = dialect.text(dayOf(time));
  if (meansDays(value.type, format)) return dateText;
  if (value.type.kind === 'timestamp' || format?.startsWith('epoch_')) return dialect.timestampText(time);
  // The fraction is taken from the text, where it has all its digits.
  const text = textOf(dialect, value);
  const iso = format === undefined ? text : toIsoText(dialect, text, format).sql;
  const fraction = dialect.replace(iso, '^(?:.*:[0-9]+([.][0-9]*[1-9]))?.*$', '$1');
  const seconds = `substr(${dialect.text(time)}, 1, 19)`;
  const instantText = value.type.kind === 'text' ? `concat(${seconds}, ${fraction})` : seconds;
  // Each value decides for itself, so that no later row can change an earlier one's key.
  return format === undefined
    ? `case when length(${text}) <= 10 then ${dateText} else ${instantText} end`
    : instantText;
}

export function dateKey(time: string): string {
  return `cast(year(${time}) * 10000 + month(${time}) * 100 + day(${time}) as integer)`;
}

export function timeKey(time: string): string {
  return `cast(hour(${time}) * 10000 + minute(${time}) * 100 + floor(second(${time})) as integer)`;
}

/** Blank text is a missing time, not a wrong one. */
export function isGiven({ sql, type }: Value): string {
  return type.kind === 'text' ? `trim(${sql}) <> ''` : `${sql} is not null`;
}
