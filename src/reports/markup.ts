import { printable } from '../printable.js';

/** HTML or XML that is safe to write as it is. */
export interface Markup {
  readonly kind: 'markup';
  readonly source: string;
}

type Content = string | number | Markup | false | undefined | readonly Content[];

const entities: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** XML 1.0 cannot hold most controls, a lone surrogate, U+FFFE or U+FFFF, even as entities. */
function escaped(text: string): string {
  return text
    .replace(/[^\t\n]+/g, printable)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd')
    .replace(/[&<>"]/g, (character) => entities[character] ?? character);
}

function sourceOf(content: Content): string {
  if (content === false || content === undefined) return '';
  if (typeof content !== 'object') return escaped(String(content));
  return 'kind' in content ? content.source : content.map(sourceOf).join('');
}

/** For the program's own constants only. */
export const trusted = (source: string): Markup => ({ kind: 'markup', source });

/** A template tag that escapes whatever is not markup already. Attribute values go in double quotes. */
export function markup(fixed: TemplateStringsArray, ...parts: readonly Content[]): Markup {
  return trusted(fixed.map((text, i) => text + sourceOf(parts[i])).join(''));
}
