/** A way to spell a time as text or digits. Only spellings that start with the year are here: they have one reading. */
export interface TimeFormat {
  /** In the notation of a spec's `format`. */
  readonly pattern: string;
  readonly grain: 'month' | 'day' | 'hour' | 'instant';
  readonly expression: RegExp;
}

const fields: Readonly<Record<string, string>> = {
  yyyy: '(?<year>(?:19|2\\d|99)\\d\\d)',
  MM: '(?<month>0[1-9]|1[0-2])',
  dd: '(?<day>0[1-9]|[12]\\d|3[01])',
  HH: '(?<hour>[01]\\d|2[0-3])',
  mm: '(?<minute>[0-5]\\d)',
  ':ss': ':(?<second>[0-5]\\d(?:\\.\\d+)?)',
  ss: '(?<second>[0-5]\\d)',
  "'T'": 'T',
  '.': '\\.',
};

const patterns: readonly (readonly [TimeFormat['grain'], readonly string[]])[] = [
  ['day', ['yyyyMMdd', 'yyyy-MM-dd', 'yyyy/MM/dd', 'yyyy.MM.dd', 'yyyy_MM_dd']],
  ['month', ['yyyyMM', 'yyyy-MM']],
  ['hour', ['yyyyMMddHH', 'yyyy-MM-dd-HH', 'yyyy-MM-dd HH']],
  ['instant', ['yyyy-MM-dd HH:mm:ss', "yyyy-MM-dd'T'HH:mm:ss", 'yyyy/MM/dd HH:mm:ss', 'yyyy-MM-dd HH:mm']],
  ['instant', ['yyyyMMddHHmmss', 'yyyyMMddHHmm']],
];

const timeFormats: readonly TimeFormat[] = patterns.flatMap(([grain, spellings]) =>
  spellings.map((pattern) => {
    const source = pattern.replace(/yyyy|MM|dd|HH|mm|:?ss|'T'|\./g, (field) => fields[field] ?? field);
    return { pattern, grain, expression: new RegExp(`^${source}$`) };
  }),
);

/** The format in which every one of the values is spelled. */
export function findTimeFormat(values: readonly string[]): TimeFormat | undefined {
  if (values.length === 0) return undefined;
  return timeFormats.find(({ expression }) => values.every((value) => expression.test(value)));
}

/** The milliseconds since 1970 at which the spelled time starts, read as UTC. */
export function readTime(value: string, format: TimeFormat): number | undefined {
  const parts = format.expression.exec(value)?.groups;
  if (!parts) return undefined;
  const { year, month, day = 1, hour = 0, minute = 0, second = 0 } = parts;
  const isRealDay = new Date(Date.UTC(Number(year), Number(month) - 1, Number(day))).getUTCDate() === Number(day);
  if (!isRealDay) return undefined;
  return Date.UTC(Number(year), Number(month) - 1, Number(day), Number(hour), Number(minute)) + Number(second) * 1000;
}
