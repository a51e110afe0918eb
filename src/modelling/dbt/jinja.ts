import { randomBytes } from 'node:crypto';

// The generator takes relations and dates as SQL text. A Jinja expression passes through it as a slot: a word that no
// quoting or case folding alters, and that no user's text can imitate. None is left in what is written.
const nonce = randomBytes(8).toString('hex');
const slots = new RegExp(`slot${nonce}([0-9a-f]*)_`, 'g');

export function slot(expression: string): string {
  return `slot${nonce}${Buffer.from(expression).toString('hex')}_`;
}

/** A Jinja string constant. */
export function jinjaString(text: string): string {
  return `'${text.replace(/[\\']/g, '\\$&').replaceAll('\r', '\\r').replaceAll('\n', '\\n')}'`;
}

/** A template that prints the text as it is, and each slot's expression in its place. */
export function template(text: string): string {
  // Jinja also turns a carriage return into a line feed, and drops a last line feed.
  return text
    .replace(/\{(?=[{%#\r\n])|\r|\n$/g, (special) => `{{ ${jinjaString(special)} }}`)
    .replace(slots, (_, hex: string) => `{{ ${Buffer.from(hex, 'hex')} }}`);
}

/** A template that chooses between two others, with the lines that they start and end with written once. */
export function either(condition: string, whenTrue: string, otherwise: string): string {
  if (whenTrue === otherwise) return whenTrue;
  const [left, right] = [whenTrue.split('\n'), otherwise.split('\n')];
  const [head, tail]: [string[], string[]] = [[], []];
  while (left.length > 1 && right.length > 1 && left[0] === right[0]) {
    head.push(...left.splice(0, 1));
    right.shift();
  }
  while (left.length > 1 && right.length > 1 && left.at(-1) === right.at(-1)) {
    tail.unshift(...left.splice(-1));
    right.pop();
  }
  // No tag has a line of its own, which would lengthen a text constant that spans it.
  const choice = `{% if ${condition} %}${left.join('\n')}{% else %}${right.join('\n')}{% endif %}`;
  return [...head, choice, ...tail].join('\n');
}
