import { createHash } from 'node:crypto';
import { comment } from '../seed/yaml-text.js';

/** What earlier runs wrote for one source. Whatever is listed here and missing from the spec, the user removed. */
export interface LedgerEntry {
  /** The mark of each column and link. */
  readonly marks: readonly string[];
  /** The mark of the commented-out block, where the model could not be built. */
  readonly leftOut?: string;
}

export type Ledger = ReadonlyMap<string, LedgerEntry>;

const heading =
  '# What keyprobe spec has written, so that it does not bring back what you remove. Delete a line to undo that.';
const entryLine = /^# seeded ("(?:[^"\\]|\\["\\/bfnrt]|\\u[\da-f]{4})*")(?: left-out:(\S+))?([ \w-]*)$/;

export function markOf(...parts: readonly string[]): string {
  return createHash('sha1').update(JSON.stringify(parts)).digest('base64url').slice(0, 5);
}

export function readLedger(lines: readonly string[]): Ledger {
  const ledger = new Map<string, LedgerEntry>();
  for (const line of lines) {
    const [, source, leftOut, marks = ''] = entryLine.exec(line.trim()) ?? [];
    if (source && !/\p{Cc}/u.test(source))
      ledger.set(JSON.parse(source), { leftOut, marks: marks.split(' ').filter(Boolean) });
  }
  return ledger;
}

export function isLedgerLine(line: string): boolean {
  return line.trim() === heading || entryLine.test(line.trim());
}

export function ledgerLines(ledger: Ledger): string[] {
  const lines = [...ledger].map(([source, { leftOut, marks }]) =>
    comment(['seeded', JSON.stringify(source), ...(leftOut ? [`left-out:${leftOut}`] : []), ...marks].join(' ')),
  );
  return [heading, ...lines];
}
