import { KeyprobeError } from '../../../errors.js';
import { counted } from '../../../wording.js';
import { isBlank } from './csv-header.js';
import type { CsvLayout } from './csv-layout.js';
import { type CsvRecord, csvFault, parseCsv, quoteField } from './csv-records.js';
import type { ReadContext } from './read-context.js';
import { readText, writeCopy } from './text-file.js';

async function* readRecords(
  path: string,
  separator: string,
  context: ReadContext,
): AsyncGenerator<readonly CsvRecord[]> {
  let rest = '';
  let firstLine = 1;
  function* parse(text: string, isWhole: boolean): Generator<readonly CsvRecord[]> {
    const parsed = parseCsv({ text, isWhole, firstLine }, separator);
    yield parsed.records;
    if (parsed.fault) throw csvFault(path, parsed.fault);
    ({ rest, restLine: firstLine } = parsed);
  }
  for await (const { text } of readText(path, context)) yield* parse(rest + text, false);
  yield* parse(rest, true);
}

function raggedFault(path: string, { line, fields }: CsvRecord, { header, names }: CsvLayout): KeyprobeError {
  const advice =
    fields.length > names.length ? 'Quote any value that holds the separator' : 'Add the missing separators';
  return new KeyprobeError(
    `Line ${line} of ${path} has ${counted(fields.length, 'field')} where the ${header ? 'header' : 'first row'} has ${names.length}. ${advice}, or remove the line.`,
  );
}

/**
 * Copies a file into the regular form that DuckDB reads, with the same layout, or names its first faulty line.
 * DuckDB's lenient mode is no way out: it cuts long rows short and swallows the lines after an open quote.
 */
export function rewriteCsv(path: string, layout: CsvLayout, context: ReadContext): Promise<string> {
  const { separator, skip, header, names } = layout;
  // A separator at the end of the header alone asks for no value.
  const needed = header ? header.findLastIndex((name) => name.trim() !== '') + 1 : names.length;

  function lineOf(record: CsvRecord): string {
    const { fields, quoted } = record;
    if (fields.length < needed || fields.slice(names.length).some((field) => field.trim() !== '')) {
      if (isBlank(record)) return '';
      throw raggedFault(path, record, layout);
    }
    const cells = names.map((_, index) => {
      const field = fields[index] ?? '';
      return quoted[index] || field.includes('"') ? quoteField(field) : field;
    });
    return `${cells.join(separator)}\n`;
  }

  async function* lines(): AsyncGenerator<string> {
    let seen = 0;
    for await (const records of readRecords(path, separator, context)) {
      yield records.map((record) => (seen++ < skip ? '\n' : lineOf(record))).join('');
    }
  }
  return writeCopy(path, lines(), context);
}
