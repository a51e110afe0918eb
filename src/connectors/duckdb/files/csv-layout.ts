import { KeyprobeError } from '../../../errors.js';
import { counted } from '../../../wording.js';
import { nameColumns, renamingNotes } from './column-names.js';
import { commonest, findTableStart, isBlank, looksLikeData } from './csv-header.js';
import { type CsvRecord, type CsvText, csvFault, parseCsv } from './csv-records.js';

/** How a delimited file is laid out. DuckDB's own guess is not used: a footer or one long row makes it drop rows. */
export interface CsvLayout {
  readonly separator: string;
  /** The records above the header, or above the first row where there is no header. */
  readonly skip: number;
  /** As written. */
  readonly header?: readonly string[];
  readonly names: readonly string[];
  /** Each separator is followed by a space, which is no part of the value. */
  readonly isSpaced: boolean;
}

export interface CsvHead {
  readonly layout: CsvLayout;
  /** The first rows, and whether they are all there are. */
  readonly rows: readonly CsvRecord[];
  readonly isWhole: boolean;
  /** The file has something that DuckDB is known to fail on or to count differently. */
  readonly needsRewrite: boolean;
  readonly notes: readonly string[];
}

/** On a tie the earlier wins, since values hold commas more often than they hold tabs. */
const separators = ['\t', ';', '|', ','];
const sampledRecords = 1000;

/** How well a separator explains the head: the records that it splits into equally many fields, then how many. */
function scoreOf(text: CsvText, separator: string): number {
  if (!text.text.includes(separator)) return 0;
  const { records } = parseCsv(text, separator, 100);
  const widths = records
    .filter((record) => !isBlank(record) && !record.hasStrayQuote)
    .map(({ fields }) => fields.length);
  const width = commonest(widths.filter((count) => count > 1)) ?? 0;
  const start = width === 0 ? undefined : records[findTableStart(records)];
  if (start === undefined || start.fields.length === 1) return 0;
  const agreeing = start.fields.length === width ? 1 : 0.5;
  return widths.filter((count) => count === width).length * agreeing + 1 - 1 / width;
}

function findSeparator(path: string, text: CsvText): string {
  const declared = /^"?sep=([^"\r\n])"?[\r\n]/.exec(text.text)?.[1];
  if (declared !== undefined) return declared;
  const scores = separators.map((separator) => scoreOf(text, separator));
  const best = Math.max(...scores);
  const byExtension = /\.(tsv|tab)(\.gz)?$/i.test(path) ? '\t' : ',';
  if (best > 0) return separators[scores.indexOf(best)] ?? byExtension;
  return separators.find((one) => parseCsv(text, one, 1).fault?.kind === 'too-wide') ?? byExtension;
}

function isSpaced(header: CsvRecord, rows: readonly CsvRecord[]): boolean {
  const leadsWithSpace = ({ fields, quoted }: CsvRecord): boolean =>
    fields.every((field, index) => index === 0 || quoted[index] || field === '' || field.startsWith(' '));
  const records = [header, ...rows];
  const hasSpace = ({ fields, quoted }: CsvRecord): boolean =>
    fields.some((field, index) => index > 0 && !quoted[index] && field.startsWith(' '));
  return hasSpace(header) && records.every(leadsWithSpace);
}

/** Nothing comes of a file that has only empty lines. */
export function readCsvHead(path: string, text: CsvText, knownSeparator?: string): CsvHead | undefined {
  if (/^\s*```/.test(text.text)) {
    throw new KeyprobeError(`${path} starts with a Markdown code fence. Remove its first and last lines.`);
  }
  const separator = knownSeparator ?? findSeparator(path, text);
  const { records, rest, fault } = parseCsv(text, separator, sampledRecords);
  if (fault) throw csvFault(path, fault);
  // Excel's `sep=;` line stands where a title would.
  const declared = /^"?sep=/.test(text.text) && records[0] ? [{ ...records[0], fields: [''] }] : [];
  const skip = findTableStart([...declared, ...records.slice(declared.length)]);
  const first = records[skip];
  if (!first) {
    if (text.isWhole && rest === '') return undefined;
    throw new KeyprobeError(`${path} has no header in its first ${counted(records.length, 'line')}. Remove them.`);
  }
  const header = looksLikeData(records, skip) ? undefined : first.fields;
  const rows = records.slice(header ? skip + 1 : skip);
  const names = nameColumns(header ?? first.fields.map(() => ''));
  const preamble = records.slice(declared.length, skip).filter((record) => !isBlank(record));
  return {
    layout: { separator, skip, header, names, isSpaced: isSpaced(first, rows) },
    rows,
    isWhole: text.isWhole && rest === '',
    needsRewrite: records.some((record) => record.hasStrayQuote),
    notes: [
      ...(preamble.length > 0 ? [`The table starts on line ${first.line}: the text above it is left out.`] : []),
      ...(header
        ? renamingNotes(header, names)
        : [`Line ${first.line} holds values, not names, so it is a row and the columns are numbered.`]),
    ],
  };
}
