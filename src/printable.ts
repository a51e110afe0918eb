// Control characters drive a terminal, and direction overrides reorder what a reader sees.
const unprintable = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** One line of text, with whatever a terminal would act on spelled out. */
export function printable(text: string): string {
  return text.replace(unprintable, (character) => {
    const escaped = JSON.stringify(character).slice(1, -1);
    return escaped === character ? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}` : escaped;
  });
}

export function printableLines(text: string): string {
  return text.split('\n').map(printable).join('\n');
}
