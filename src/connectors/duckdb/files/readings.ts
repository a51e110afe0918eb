import { duckdb } from '../../../dialects/duckdb.js';

/** One way in which text may spell the values of a type. Patterns are valid in both JavaScript and DuckDB. */
export interface Reading {
  /** A bare `decimal` gets its digits from the values. */
  readonly type: string;
  readonly pattern: string;
  /** Where every value has this shape too, the column could be read in another way. */
  readonly doubt?: { readonly kind: Doubt; readonly pattern: string };
  /** SQL that turns the text into something that a cast reads. Absent where a cast reads the text itself. */
  readonly respell?: (text: string) => string;
  /** At least one value must have a fraction: without one, `192.168.100.101` and `101,102,103` are no numbers. */
  readonly needsFraction?: boolean;
  /** In the notation of a spec's `format`, and without a time of day. */
  readonly dateFormat?: string;
}

export type Doubt = 'day-or-month' | 'comma' | 'point';

// A leading zero marks a code, so it is no number.
const whole = '(?:0|[1-9]\\d*)';
const exponent = '(?:[eE][-+]\\d{1,2})?';
const grouped = (mark: string): string => `-?(?:0|[1-9]\\d{0,2}(?:${mark}\\d{3})*)`;
const integer = '(?:0|-?[1-9]\\d{0,37})';
// Accountants write a negative amount as (7.00) or 7.00-.
const amount = `(?:${whole}|[1-9]\\d{0,2}(?:,\\d{3})+)(?:\\.\\d+)?`;
const spaces = '[ \u00a0\u202f]';

const withPoint = (text: string): string => `replace(${text}, ',', '.')`;
const without = (mark: string, text: string): string => `regexp_replace(${text}, ${duckdb.string(mark)}, '', 'g')`;

const numbers: readonly Reading[] = [
  { type: 'bigint', pattern: integer },
  { type: 'hugeint', pattern: integer },
  {
    type: 'decimal',
    pattern: `-?${whole}(?:\\.\\d+)?${exponent}`,
    doubt: { kind: 'point', pattern: grouped('\\.') },
  },
  {
    type: 'decimal',
    pattern: `-?${whole}(?:,\\d+)?${exponent}`,
    doubt: { kind: 'comma', pattern: grouped(',') },
    respell: withPoint,
  },
  {
    type: 'decimal',
    pattern: `${grouped("[,']")}(?:\\.\\d+)?`,
    respell: (text) => without("[,']", text),
    needsFraction: true,
  },
  {
    type: 'decimal',
    pattern: `[-−]?${amount}|${amount}-|\\(${amount}\\)`,
    respell: (text) => `(if(regexp_matches(${text}, '[-−(]'), '-', '') || ${without('[^\\d.]', text)})`,
    needsFraction: true,
  },
  ...['\\.', spaces].map((mark) => ({
    type: 'decimal',
    pattern: `${grouped(mark)}(?:,\\d+)?`,
    respell: (text: string) => withPoint(without(mark, text)),
    needsFraction: true,
  })),
];

const isoDate = '\\d{4}-\\d\\d-\\d\\d';
// A timestamp keeps six digits of a fraction.
const isoClock = '[ T]\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,6}0{0,3})?';

const isoTimes: readonly Reading[] = [
  { type: 'date', pattern: isoDate },
  { type: 'timestamp', pattern: `${isoDate}(?:${isoClock}|[ T]\\d\\d:\\d\\d)?` },
  { type: 'timestamp with time zone', pattern: `${isoDate}${isoClock}(?:Z|[-+]\\d\\d(?::?\\d\\d)?)` },
];

const dateFields: Readonly<Record<string, readonly [pattern: string, strptime: string]>> = {
  yyyy: ['[1-9]\\d{3}', '%Y'],
  MMMM: ['[A-Za-z]{3,9}', '%B'],
  MMM: ['[A-Za-z]{3}', '%b'],
  MM: ['(?:0[1-9]|1[0-2])', '%m'],
  M: ['(?:0?[1-9]|1[0-2])', '%m'],
  dd: ['(?:0[1-9]|[12]\\d|3[01])', '%d'],
  d: ['(?:0?[1-9]|[12]\\d|3[01])', '%d'],
  '.': ['\\.', '.'],
};
const clock = ' \\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d{1,6})?| [AaPp][Mm]|:\\d\\d [AaPp][Mm])?';
const clocks = ['', ' %H:%M:%S', ' %H:%M', ' %H:%M:%S.%f', ' %I:%M:%S %p', ' %I:%M %p'];

function spell(format: string, as: 0 | 1): string {
  return format.replace(/y+|M+|d+|\./g, (field) => dateFields[field]?.[as] ?? field);
}

function localTimes(dateFormat: string, rival?: string): Reading[] {
  const variants = [
    { type: 'date', tail: '', tails: [''] },
    { type: 'timestamp', tail: `(?:${clock})?`, tails: clocks },
  ];
  return variants.map(({ type, tail, tails }) => ({
    type,
    pattern: spell(dateFormat, 0) + tail,
    ...(rival !== undefined && { doubt: { kind: 'day-or-month', pattern: spell(rival, 0) + tail } }),
    respell: (text) => `try_strptime(${text}, [${tails.map((end) => `'${spell(dateFormat, 1)}${end}'`).join(', ')}])`,
    dateFormat,
  }));
}

const oneWayDates = [
  'yyyy/M/d',
  'yyyy-M-d',
  'yyyy.MM.dd',
  'yyyy年M月d日',
  'd MMM yyyy',
  'd-MMM-yyyy',
  'MMM d, yyyy',
  'd MMMM yyyy',
  'MMMM d, yyyy',
];

/** The first that fits a whole column gives it its type. */
const readings: readonly Reading[] = [
  ...numbers,
  ...isoTimes,
  ...oneWayDates.flatMap((format) => localTimes(format)),
  ...['/', '.', '-'].flatMap((mark) => {
    const [dayFirst, monthFirst] = [`d${mark}M${mark}yyyy`, `M${mark}d${mark}yyyy`];
    return [...localTimes(dayFirst, monthFirst), ...localTimes(monthFirst, dayFirst)];
  }),
  { type: 'boolean', pattern: 'true|false|True|False|TRUE|FALSE' },
];

const expressions = new Map<string, RegExp>();

export function matches(pattern: string, text: string): boolean {
  const expression = expressions.get(pattern) ?? new RegExp(`^(?:${pattern})$`);
  expressions.set(pattern, expression);
  return expression.test(text);
}

/** The readings that these values leave possible. */
export function readingsFor(values: readonly string[]): Reading[] {
  // This spares most text columns from being tried against each pattern.
  if (!values.every((value) => /\d|^(true|false)$/i.test(value))) return [];
  return readings.filter(({ pattern }) => values.every((value) => matches(pattern, value)));
}

/**
 * The type whose own way of printing these values have. Where a whole column prints back as it was written, no two
 * of its texts can share a value, and that is cheap to check while loading.
 */
export function printedType(values: readonly string[]): string | undefined {
  const scale = values[0]?.split('.')[1]?.length ?? 0;
  const spellings: Readonly<Record<string, string>> = {
    bigint: '0|-?[1-9]\\d{0,17}',
    ...(scale > 0 && scale < 18 && { [`decimal(18,${scale})`]: `-?(?:0|[1-9]\\d{0,${17 - scale}})\\.\\d{${scale}}` }),
    date: isoDate,
    timestamp: `${isoDate} \\d\\d:\\d\\d:\\d\\d(?:\\.\\d{0,5}[1-9])?`,
    boolean: 'true|false',
  };
  if (values.length === 0) return undefined;
  return Object.entries(spellings).find(([, pattern]) => values.every((value) => matches(pattern, value)))?.[0];
}

/** A spec's `format` for times that are spelled like this one, unless they are ISO times. */
export function specFormatOf({ dateFormat }: Reading, examples: readonly string[]): string | undefined {
  const clockOf = (text: string): string => {
    const [found, seconds, fraction, half] = / \d+:\d+(:\d+)?(\.\d+)?( \w+)?$/.exec(text) ?? [];
    if (found === undefined) return '';
    return ` ${half ? 'h' : 'H'}:mm${seconds ? ':ss' : ''}${fraction?.replace(/\d/g, 'S') ?? ''}${half ? ' a' : ''}`;
  };
  const [tail, ...otherTails] = new Set(examples.map(clockOf));
  return dateFormat === undefined || tail === undefined || otherTails.length > 0 ? undefined : dateFormat + tail;
}
