import { KeyprobeError } from '../../../errors.js';
import { formatCount } from '../../../wording.js';
import { fileLimits } from './limits.js';

export interface CsvRecord {
  /** The line of the file on which it starts. */
  readonly line: number;
  readonly fields: readonly string[];
  readonly quoted: readonly boolean[];
  /** A field starts with a quote that does not enclose it, as in `"Big" pipe`. DuckDB cannot read such a record. */
  readonly hasStrayQuote: boolean;
}

export interface CsvFault {
  readonly kind: 'open-quote' | 'too-wide' | 'too-long';
  readonly line: number;
}

export interface ParsedCsv {
  readonly records: readonly CsvRecord[];
  /** The text after the last whole record, and the line on which it starts. */
  readonly rest: string;
  readonly restLine: number;
  readonly fault?: CsvFault;
}

export interface CsvText {
  readonly text: string;
  /** Whether the file ends where the text does. */
  readonly isWhole: boolean;
  readonly firstLine?: number;
}

interface Field {
  readonly kind: 'plain' | 'quoted' | 'stray-quote';
  readonly value: string;
  readonly end: number;
}

const faultTexts: Readonly<Record<CsvFault['kind'], string>> = {
  'open-quote': 'opens a quote that is not closed. Close it, and write a quote inside a value as "".',
  'too-wide': `has more than ${formatCount(fileLimits.columns)} columns, which is the limit. Export fewer.`,
  'too-long': `starts a row of more than ${formatCount(fileLimits.rowBytes)} bytes, which is the limit. Look there for a quote that is not closed.`,
};

export function csvFault(path: string, { kind, line }: CsvFault): KeyprobeError {
  return new KeyprobeError(`Line ${line} of ${path} ${faultTexts[kind]}`);
}

function endsField(character: string | undefined, separator: string): boolean {
  return character === separator || character === '\n' || character === '\r' || character === undefined;
}

function plainField(text: string, start: number, separator: string): Field {
  let end = start;
  while (!endsField(text[end], separator)) end++;
  return { kind: 'plain', value: text.slice(start, end), end };
}

/** As DuckDB does, this allows one space before an opening quote and any number after a closing one. */
function readField(text: string, start: number, separator: string): Field | 'unfinished' | 'open-quote' {
  const open = text[start] === ' ' ? start + 1 : start;
  if (text[open] !== '"') return plainField(text, start, separator);
  let close = text.indexOf('"', open + 1);
  while (close >= 0 && text[close + 1] === '"') close = text.indexOf('"', close + 2);
  if (close < 0) return 'unfinished';
  const inside = text.slice(open + 1, close);
  let end = close + 1;
  while (text[end] === ' ') end++;
  if (endsField(text[end], separator)) return { kind: 'quoted', value: inside.replaceAll('""', '"'), end };
  const plain = plainField(text, start, separator);
  return plain.end > close ? { ...plain, kind: 'stray-quote' } : 'open-quote';
}

/** Splits text into records. Any kind of line end closes one, and an empty line is a record of one empty field. */
export function parseCsv(source: CsvText, separator: string, mostRecords = Number.POSITIVE_INFINITY): ParsedCsv {
  const { text, isWhole } = source;
  const records: CsvRecord[] = [];
  let line = source.firstLine ?? 1;
  let start = 0;
  const stop = (kind?: CsvFault['kind']): ParsedCsv => ({
    records,
    rest: text.slice(start),
    restLine: line,
    ...(kind && { fault: { kind, line } }),
  });
  const isTooLong = (end: number): boolean =>
    (end - start) * 3 > fileLimits.rowBytes && Buffer.byteLength(text.slice(start, end)) > fileLimits.rowBytes;
  const awaitMore = (): ParsedCsv => stop(isTooLong(text.length) ? 'too-long' : undefined);

  while (start < text.length && records.length < mostRecords) {
    const fields: string[] = [];
    const quoted: boolean[] = [];
    let hasStrayQuote = false;
    let lines = 1;
    let end = start - 1;
    do {
      const field = readField(text, end + 1, separator);
      if (field === 'unfinished' && !isWhole) return awaitMore();
      if (typeof field === 'string') return stop('open-quote');
      if (fields.push(field.value) > fileLimits.columns) return stop('too-wide');
      quoted.push(field.kind === 'quoted');
      hasStrayQuote ||= field.kind === 'stray-quote';
      if (field.kind === 'quoted') lines += field.value.match(/\r\n?|\n/g)?.length ?? 0;
      end = field.end;
    } while (text[end] === separator);
    // A last CR may be the first half of a CRLF.
    if (!isWhole && end >= text.length - 1) return awaitMore();
    if (isTooLong(end)) return stop('too-long');
    records.push({ line, fields, quoted, hasStrayQuote });
    line += lines;
    start = end + (text.startsWith('\r\n', end) ? 2 : 1);
  }
  return stop();
}

export function quoteField(value: string): string {
  return `"${value.replaceAll('"', '""')}"`;
}
