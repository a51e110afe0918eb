import { KeyprobeError } from '../errors.js';
import type { Engine } from '../result/report.js';

const comments = String.raw`--[^\n\r]*|/\*[^]*?\*/`;
const standardText = new RegExp(
  String.raw`${comments}|\b[eE]'(?:[^'\\]|\\[^]|'')*'|'[^']*'|"[^"]*"|\$\$[^]*?\$\$`,
  'g',
);
const hiveText = new RegExp(
  String.raw`${comments}|\b[rR]'[^']*'|'(?:[^'\\]|\\[^])*'|"(?:[^"\\]|\\[^])*"|\x60[^\x60]*\x60`,
  'g',
);

function isOneCondition(code: string): boolean {
  let depth = 0;
  for (const [mark] of code.matchAll(/[();'"]|\/\*/g)) {
    depth += mark === '(' ? 1 : -1;
    if (depth < 0 || !'()'.includes(mark)) return false;
  }
  return depth === 0 && code.trim() !== '';
}

/** A user's row filter as one operand, which neither its OR nor its closing comment can reach out of. */
export function enclose(where: string, engine: Engine): string {
  const condition = where.replace(/^where\s+/i, '').replace(/;$/, '');
  const code = condition.replace(engine === 'hive' || engine === 'spark' ? hiveText : standardText, (text) =>
    /^(--|\/\*)/.test(text) ? ' ' : '?',
  );
  if (isOneCondition(code)) return `(${condition}${condition.includes('--') ? '\n' : ''})`;
  throw new KeyprobeError(
    `The row filter is not one SQL condition: ${where}. Close each quote, comment and parenthesis, and leave out semicolons.`,
  );
}
