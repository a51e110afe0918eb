import { snakeCase } from 'change-case';

/** Lower case with underscores. A name that is so already, in any script, stays as it is. */
export function snakeName(name: string): string {
  const composed = name.normalize();
  if (!/[^\p{Ll}\p{Lo}\p{Lm}\p{M}\p{Nd}_]/u.test(composed)) return composed;
  return snakeCase(composed.replaceAll('%', ' pct ').replaceAll('#', ' no '));
}

/** A test for names that hold one of the words, whatever their case and separators, or one of the Chinese terms. */
export function namedWith(words: string, terms?: string): (name: string) => boolean {
  const pattern = new RegExp(`(^|_)(${words})(_|$)${terms ? `|${terms}` : ''}`);
  return (name) => pattern.test(snakeName(name));
}

/** The first choice that is free, else the last one with a number. */
export function freeName(choices: readonly string[], isFree: (name: string) => boolean): string {
  let name = choices.find(isFree);
  for (let number = 2; name === undefined; number++) name = [`${choices.at(-1)}_${number}`].find(isFree);
  return name;
}

/** A table's name without the prefix of its layer or role. */
export function tableStem(name: string): string {
  return snakeName(name).replace(/^(ods|stg|src|raw|dwd|dim|fact|fct)_+(?=.)/, '') || 'table';
}
