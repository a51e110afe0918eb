import { isGzip } from './file-format.js';
import { statOf } from './folder.js';
import type { ReadContext } from './read-context.js';
import { readBytes } from './text-file.js';

/** DuckDB's own limit for a line. */
const longLine = 2_000_000;

/** Whether the last quote that is not doubled stands where a field starts. Nothing, where the text has no such quote. */
function lastQuoteOpens(text: string, separator: string): boolean | undefined {
  let last = text.lastIndexOf('"');
  while (last >= 0) {
    let before = last;
    while (text[before] === '"') before--;
    if ((last - before) % 2 === 1) {
      const lead = text[text[before] === ' ' ? before - 1 : before];
      return lead === undefined || lead === separator || lead === '\n' || lead === '\r';
    }
    last = before < 0 ? -1 : text.lastIndexOf('"', before);
  }
  return undefined;
}

/**
 * Whether a file may end in a way that makes DuckDB drop rows without an error: with a line that outgrows its buffer
 * or, when it reads many files at once, inside a quote. A false alarm costs only a closer look.
 */
export async function mayEndBadly(
  path: string,
  separator: string,
  isOneOfMany: boolean,
  context: ReadContext,
): Promise<boolean> {
  const start = isOneOfMany || isGzip(path) ? 0 : Math.max(0, (statOf(path)?.size ?? 0) - 2 * longLine);
  let isInQuote = false;
  let lineBytes = 0;
  // Quotes at the end of a piece may go on in the next, so they are held with what precedes them.
  let held = '';
  for await (const bytes of readBytes(path, context, { start })) {
    const lineEnd = Math.max(bytes.lastIndexOf('\n'), bytes.lastIndexOf('\r'));
    if (lineEnd < 0 && lineBytes > longLine) return true;
    lineBytes = lineEnd < 0 ? lineBytes + bytes.length : bytes.length - lineEnd;
    if (!isOneOfMany) continue;
    const text = held + bytes.toString('latin1');
    let cut = text.length;
    while (text[cut - 1] === '"') cut--;
    isInQuote = lastQuoteOpens(text.slice(0, cut), separator) ?? isInQuote;
    held = text.slice(Math.max(0, cut - 2), cut).replaceAll('"', '_') + text.slice(cut);
  }
  return lastQuoteOpens(held, separator) ?? isInQuote;
}
