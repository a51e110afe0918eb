import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import type { Tone } from '../outline/block.js';
import { type Phrase, plain } from '../outline/phrase.js';

export type Style = Tone | 'strong' | 'faint';

/** Paints each line on its own, so that no colour runs on into the next cell. */
export type Paint = (text: string, style: Style | undefined) => string;

const escapes: Readonly<Record<Style, readonly [number, number]>> = {
  good: [32, 39],
  warning: [33, 39],
  bad: [31, 39],
  strong: [1, 22],
  faint: [2, 22],
};

export function painter(color: boolean): Paint {
  return (text, style) => {
    if (!color || !style) return text;
    const [on, off] = escapes[style];
    return text.replace(/.+/g, (line) => `\x1b[${on}m${line}\x1b[${off}m`);
  };
}

/** Splitting text into graphemes is slow, and a wide table has thousands of ASCII cells. */
export const widthOf = (text: string): number => (/^[ -~]*$/.test(text) ? text.length : stringWidth(text));

export function wrap(text: string, width: number): string {
  return widthOf(text) <= width ? text : wrapAnsi(text, Math.max(width, 2), { hard: true });
}

/** Wraps between names and values, and inside one only where it is too long for a line. */
export function wrapPhrase(phrase: Phrase, width: number): string {
  if (widthOf(plain(phrase)) <= width) return plain(phrase);
  // Room is left for a comma or a bracket that touches it.
  const glued = phrase.map(({ kind, text }) =>
    kind === 'code' && widthOf(text) < width - 1 ? text.replaceAll(' ', '\u00a0') : text,
  );
  return wrap(glued.join(''), width).replaceAll('\u00a0', ' ');
}

export const indent = (text: string, spaces: number): string => text.replace(/^(?=.)/gm, ' '.repeat(spaces));
