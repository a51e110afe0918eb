import type { Phrase } from '../outline/phrase.js';

/** An underscore inside a word means nothing to Markdown, and is left alone to keep the source readable. */
const syntax = /[\\`*[\]<>|~&$#]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
/** GitHub turns these into links, mentions and emoji whatever is escaped, except in code. */
const linkLike = /@|:\/\/|www\.|#\d|:[\w+-]+:/i;

const escaped = (text: string): string => text.replace(syntax, '\\$&');

/** A run of backticks that the text cannot close. */
export function fenceFor(text: string, shortest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(shortest, longest + 1));
}

function codeSpan(text: string): string {
  // A pipe splits a table's cell even inside backticks, and parsers disagree on a backslash before one.
  if (text.includes('|')) return `<code>${escaped(text)}</code>`;
  const padding = /^[` ]|[` ]$/.test(text) && text.trim() !== '' ? ' ' : '';
  const fence = fenceFor(text, 1);
  return text === '' ? '' : `${fence}${padding}${text}${padding}${fence}`;
}

export function inlineText(text: string): string {
  return text.replace(/\S+/g, (word) => (linkLike.test(word) ? codeSpan(word) : escaped(word)));
}

/** Safe in a table's cell and at the start of a line. */
export function inline(phrase: Phrase): string {
  return phrase
    .map(({ kind, text }) => (kind === 'code' ? codeSpan(text) : inlineText(text)))
    .join('')
    .trimStart()
    .replace(/^(\d+(?=[.)](?: |$))|(?=[-+=]))/, '$1\\');
}
