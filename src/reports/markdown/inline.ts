import type { Phrase } from '../outline/phrase.js';

/** An underscore inside a word means nothing to Markdown, and is left alone to keep the source readable. */
const syntax = /[\\`*[\]<>~&$#]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
/** GitHub turns these into links, mentions and emoji whatever is escaped, except in code. */
const linkLike = /@|:\/\/|www\.|#\d|:[\w+-]+:/i;

const escaped = (text: string): string => text.replace(syntax, '\\$&');

/** A run of backticks that the text cannot close. */
export function fenceFor(text: string, shortest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(shortest, longest + 1));
}

function backticked(text: string): string {
  const padding = /^[` ]|[` ]$/.test(text) && text.trim() !== '' ? ' ' : '';
  const fence = fenceFor(text, 1);
  return text === '' ? '' : `${fence}${padding}${text}${padding}${fence}`;
}

/** Parsers disagree on whether a backslash before a pipe ends a table's cell, so the two never touch in code. */
const codeSpan = (text: string): string =>
  text
    .split(/(?<=\\)(?=\|)/)
    .map(backticked)
    .join('<wbr>');

export function inlineText(text: string): string {
  return text.replace(/\S+/g, (word) => (linkLike.test(word) ? codeSpan(word) : escaped(word)));
}

/** Safe anywhere, even at the start of a line. */
export function inline(phrase: Phrase): string {
  return phrase
    .map(({ kind, text }) => (kind === 'code' ? codeSpan(text) : inlineText(text)))
    .join('')
    .trimStart()
    .replace(/^(\d+(?=[.)](?: |$))|(?=[-+=]))/, '$1\\');
}
