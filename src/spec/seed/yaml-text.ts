import { printable } from '../../printable.js';

/** Text that stays on one line and that every YAML reader accepts. */
function oneLine(text: string): string {
  return printable(text).replace(/[\uFEFF\uFFFE\uFFFF]/g, (character) => `\\u${character.charCodeAt(0).toString(16)}`);
}

const plainText = /^[\p{L}_]([\p{L}\p{M}\p{N}_./ -]*[\p{L}\p{M}\p{N}_])?$|^\.\.\/[\w./-]+$/u;
// YAML 1.1 tools read all of these as booleans or as null.
const typedWord = /^(y|n|yes|no|on|off|true|false|null)$/i;

/** A name or a text, safe in block and in flow style. */
export function scalar(text: string): string {
  if (plainText.test(text) && !typedWord.test(text)) return text;
  const readsBetterInApostrophes =
    text.includes('"') && !text.includes("'") && oneLine(text) === text && !/\p{Cs}/u.test(text);
  return readsBetterInApostrophes ? `'${text}'` : oneLine(JSON.stringify(text));
}

/** A data value, which goes bare where any YAML reader would print it back the same. */
export function code(text: string): string {
  return /^(0|-?[1-9]\d{0,14}|true|false)$/.test(text) ? text : scalar(text);
}

export function list(items: readonly string[]): string {
  return `[${items.join(', ')}]`;
}

/** `key: value` for each field that has a value. The values are YAML already. */
export function entries(fields: Readonly<Record<string, string | undefined>>): string[] {
  return Object.entries(fields).flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${value}`));
}

export function flowMap(pairs: readonly string[]): string {
  return `{ ${pairs.join(', ')} }`;
}

export function comment(text: string): string {
  return `# ${oneLine(text)}`.trimEnd();
}

export function indent(lines: readonly string[], width = 2): string[] {
  return lines.map((line) => (line === '' ? line : ' '.repeat(width) + line));
}
