import { printable } from '../../printable.js';
import { columnList } from '../../wording.js';

/** A name or a data value is `code`, so that each format can set it apart from the words around it. */
export interface Span {
  readonly kind: 'words' | 'code';
  readonly text: string;
  /** The table that it names, for the formats that can link to it. */
  readonly table?: string;
}

/** One line of printable text, not yet escaped for any format. */
export type Phrase = readonly Span[];

export const words = (text: string): Phrase => [{ kind: 'words', text: printable(text) }];

export const code = (text: string): Phrase => [{ kind: 'code', text: printable(text) }];

export const tableName = (table: string, text = table): Phrase => [{ kind: 'code', text: printable(text), table }];

export const names = (columns: readonly string[]): Phrase => code(columnList(columns));

/** A template tag that joins words and phrases. */
export function say(fixed: TemplateStringsArray, ...parts: readonly (string | Phrase)[]): Phrase {
  return fixed
    .flatMap((text, i) => [text, parts[i] ?? ''])
    .flatMap((part) => (typeof part === 'string' ? words(part) : part))
    .filter((span) => span.text !== '');
}

export function joined(phrases: readonly Phrase[], separator = ', '): Phrase {
  return phrases.flatMap((phrase, i) => (i === 0 ? phrase : say`${separator}${phrase}`));
}

export const plain = (phrase: Phrase): string => phrase.map((span) => span.text).join('');

/** A data value, cut to a length, and quoted where it could pass for NULL or its spaces would not show. */
export function value(text: string | null, longest = 60): Phrase {
  if (text === null) return words('NULL');
  const characters = Array.from(text.slice(0, 2 * longest + 2));
  const shown = characters.length > longest ? `${characters.slice(0, longest - 1).join('')}…` : text;
  return code(/^$|^\s|\s$|^NULL$/.test(text) ? `"${shown}"` : shown);
}

/** A message of several lines, such as an engine writes. */
export function lines(message: string): Phrase[] {
  return message
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '')
    .map(words);
}
