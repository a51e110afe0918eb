import { printable, printableLines } from '../printable.js';

const clearLine = '\r\x1b[K';
let progressShown = false;

/** Shows one line that the next replaces, on a terminal only. */
export function showProgress(text: string): void {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return;
  // Wrapping is off while it is written, so that a long line cannot spill onto a second one.
  process.stderr.write(`${clearLine}\x1b[?7l${printable(text)}\x1b[?7h`);
  progressShown = true;
}

export function clearProgress(): void {
  if (progressShown) process.stderr.write(clearLine);
  progressShown = false;
}

/** Writes a warning or a remark to stderr. */
export function tell(text: string): void {
  clearProgress();
  process.stderr.write(`${printableLines(text)}\n`);
}

export function showSql(sql: string): void {
  tell(`${sql};\n`);
}

/** Writes a result to stdout. */
export function print(text: string): void {
  clearProgress();
  process.stdout.write(text);
}
