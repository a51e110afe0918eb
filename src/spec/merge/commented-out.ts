import { markOf } from './ledger.js';
import { isComment, type LineRange } from './spec-editor.js';

const name = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'`;

function unquote(text: string): string {
  return /^["']/.test(text) ? text.slice(1, -1).replace(/\\(["\\])/g, '$1') : text.trim();
}

/** What a pattern's first group holds in each comment line. */
function commented(lines: readonly string[], pattern: string): string[] {
  const expression = new RegExp(`^${pattern}`);
  return lines.filter(isComment).flatMap((line) => expression.exec(line.replace(/^[\s#]+/, '').trimEnd())?.[1] ?? []);
}

export function commentedSources(lines: readonly string[]): string[] {
  return commented(lines, String.raw`(?:\S.*[{,]\s*)?source:\s+(${name}|[^#,}]+)`).map(unquote);
}

export function commentedColumns(lines: readonly string[]): string[] {
  return commented(lines, String.raw`(${name}|[^\s#:][^:]*):(?:\s|$)`).map(unquote);
}

/** The columns of each foreign key that is commented out. */
export function commentedLinks(lines: readonly string[]): string[][] {
  const lists = commented(lines, String.raw`(?:\S.*?)?\bcolumns:\s+\[?([^\]}]+)`);
  return lists.map((columns) => columns.split(',').map((column) => unquote(column.trim())));
}

export function markOfBlock(lines: readonly string[]): string {
  return markOf(...lines.map((line) => line.trim()));
}

/** Where a model stands that an earlier run left out, if the user has not touched it since. */
export function findLeftOut(lines: readonly string[], mark: string): LineRange | undefined {
  for (const [from, line] of lines.entries()) {
    if (!/^\s*# .* is left out: /.test(line)) continue;
    let to = from + 1;
    while (isComment(lines[to] ?? '')) to++;
    if (markOfBlock(lines.slice(from, to)) === mark)
      return { from: lines[from - 1]?.trim() === '' ? from - 1 : from, to };
  }
  return undefined;
}
