import type { ModellingDialect } from '../../dialects/modelling/modelling-dialect.js';
import { KeyprobeError } from '../../errors.js';

// Each engine has a pattern language of its own, with its own leniency and use of the session's zone. So a spec's
// `format` becomes a regular expression that rearranges the text into ISO order, which all engines read alike.

type Field = 'year' | 'shortYear' | 'month' | 'monthName' | 'day' | 'hour' | 'clockHour' | 'minute' | 'second';
type Part = Field | 'fraction' | 'half' | 'zone';

const numbers: Readonly<Record<string, Field>> = { M: 'month', d: 'day', H: 'hour', h: 'clockHour', m: 'minute' };
const monthNames = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

/** A part's group, and what may follow it. */
function groupOf(token: string, digits: string, hasFraction: boolean): readonly [Part, string] | undefined {
  if (/^(yyyy|uuuu)$/.test(token)) return ['year', '([0-9]{4})'];
  if (token === 'yy') return ['shortYear', '([0-9]{2})'];
  if (/^MMMM?$/.test(token)) return ['monthName', '([A-Za-z]{3})[A-Za-z]*'];
  if (/^ss?$/.test(token)) return ['second', `(${digits}${hasFraction ? '' : '(?:[.][0-9]+)?'})`];
  if (/^S+$/.test(token)) return ['fraction', '([0-9]+)'];
  if (token === 'a') return ['half', '([AaPp])[Mm]'];
  if (/^(X{1,3}|Z)$/.test(token)) return ['zone', '(Z|[+-][0-9]{2}(?::?[0-9]{2})?)'];
  const field = token.length <= 2 ? numbers[token.charAt(0)] : undefined;
  return field && [field, `(${digits})`];
}

function compile(format: string): { readonly pattern: string; readonly parts: readonly Part[] } {
  const tokens = format.match(/'[^']*'|([A-Za-z])\1*|./gsu) ?? [];
  const isField = (token = ''): boolean => /^[A-Za-z]/.test(token);
  const parts: Part[] = [];
  const pieces = tokens.map((token, index) => {
    if (!isField(token)) return token.replace(/^'(.+)'$/s, '$1').replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
    const digits = isField(tokens[index - 1]) || isField(tokens[index + 1]) ? '[0-9]{2}' : '[0-9]{1,2}';
    const [part, group] = groupOf(token, digits, format.includes('S')) ?? [];
    if (!part || parts.includes(part)) throw badFormat(format, `"${token}" cannot be used there`);
    parts.push(part);
    return group;
  });
  if (!parts.includes('year') && !parts.includes('shortYear')) throw badFormat(format, 'it has no year');
  if (parts.includes('clockHour') !== parts.includes('half')) throw badFormat(format, '"hh" and "a" go together');
  return { pattern: `^${pieces.join('')}$`, parts };
}

function badFormat(format: string, cause: string): KeyprobeError {
  return new KeyprobeError(
    `The format "${format}" cannot be read: ${cause}. Write it with yyyy, yy, MM, MMM, dd, HH, hh, a, mm, ss, SSS and XXX, or give epoch_seconds or epoch_millis.`,
  );
}

interface IsoText {
  /** `respelled` where the text `fits` the format, and NULL where it has another shape. */
  readonly sql: string;
  readonly fits: string;
  readonly respelled: string;
  readonly zoned: boolean;
}

/** SQL for text in the given format, respelled as `yyyy-MM-dd HH:mm:ss`. */
export function toIsoText(dialect: ModellingDialect, text: string, format: string): IsoText {
  const { pattern, parts } = compile(format);
  const group = (part: Part, otherwise = ''): string =>
    parts.includes(part) ? `$${parts.indexOf(part) + 1}` : otherwise;
  const fill = (template: string): string => dialect.replace(text, pattern, template);
  const number = (part: Part): string => dialect.tryCast(fill(group(part)), 'integer');
  const computed: Partial<Record<Part, string>> = {
    // As POSIX reads two digits: 69 to 99 are of the last century.
    shortYear: `concat(case when ${number('shortYear')} < 69 then '20' else '19' end, ${fill(group('shortYear'))})`,
    monthName: `case lower(${fill(group('monthName'))}) ${monthNames.map((name, index) => `when '${name}' then '${index + 1}'`).join(' ')} else '99' end`,
    clockHour: dialect.text(
      `case when ${number('clockHour')} > 12 then 99 else ${number('clockHour')} % 12 end + case when upper(${fill(group('half'))}) = 'P' then 12 else 0 end`,
    ),
  };
  const either = (plain: Part, special: Part, otherwise?: string): string =>
    parts.includes(special) ? `<${special}>` : group(plain, otherwise);
  const fraction = parts.includes('fraction') ? `.${group('fraction')}` : '';
  const date = `${either('year', 'shortYear')}-${either('month', 'monthName', '01')}-${group('day', '01')}`;
  const time = `${either('hour', 'clockHour', '00')}:${group('minute', '00')}:${group('second', '00')}${fraction}`;
  const pieces = `${date} ${time}${group('zone')}`
    .split(/<(\w+)>/)
    .flatMap((piece, index) => (index % 2 === 1 ? (computed[piece as Part] ?? []) : piece ? fill(piece) : []));
  const respelled = pieces.length > 1 ? `concat(${pieces.join(', ')})` : pieces.join();
  const fits = dialect.matches(text, pattern);
  return { sql: `case when ${fits} then ${respelled} end`, fits, respelled, zoned: parts.includes('zone') };
}
