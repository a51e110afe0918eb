import pluralize from 'pluralize';
import { codeWords, falseEndings, idWords, pinyinEndings, synonyms, tableNoise } from './vocabulary.js';

const pinyinInitials = new RegExp(`^(?=.{4})([^aeiouv\\P{Ll}]*?)(${Object.keys(pinyinEndings).join('|')})$`, 'u');

function spellOutPinyin(word: string): string[] {
  const [, start, ending = ''] = pinyinInitials.exec(word) ?? [];
  return start === undefined ? [word] : `${start} ${pinyinEndings[ending]}`.trim().split(' ');
}

/** A name as lower-case words. Chinese has no spaces, so a run of it is one word. */
export function wordsOf(name: string): string[] {
  const spaced = name.replace(/IDs?(?=\p{Ll}{2}|$)/gu, '_id_');
  const found = spaced.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\d+|\p{Lo}+/gu) ?? [];
  return found.flatMap((word) => spellOutPinyin(word.toLowerCase()));
}

const isChinese = (word: string): boolean => /\p{Lo}/u.test(word);

const shortEndings = new Set(['id', 'no', 'key', 'num', 'nbr', 'qty', 'amt', 'bal', 'ssn']);

/** The longest entry that the word is, or that is glued to its end as in `orderkey` and `订单编号`. */
export function endingIn(word: string, vocabulary: ReadonlySet<string>): string | undefined {
  if (vocabulary.has(word)) return word;
  if (falseEndings.has(word)) return undefined;
  for (let start = 1; start < word.length; start++) {
    const ending = word.slice(start);
    if (vocabulary.has(ending) && (isChinese(ending) || ending.length > 3 || shortEndings.has(ending))) return ending;
  }
  return undefined;
}

/** Whether any word is an entry, or starts with a long one as in `updatetime` and `更新时间`. */
export function mentions(words: readonly string[], vocabulary: ReadonlySet<string>): boolean {
  return words.some((word) => {
    if (vocabulary.has(word)) return true;
    const chinese = isChinese(word);
    return [...vocabulary].some((entry) =>
      chinese ? word.includes(entry) : entry.length > 4 && word.startsWith(entry),
    );
  });
}

const singulars = new Map<string, string>();

function singular(word: string): string {
  let result = singulars.get(word);
  if (result === undefined) {
    result = word.length > 3 && !isChinese(word) ? pluralize.singular(word) : word;
    singulars.set(word, result);
  }
  return result;
}

const isNumber = (word: string): boolean => /^\d+$/.test(word);

export interface ColumnName {
  /** All of its words. */
  readonly full: readonly string[];
  /** The same, without a number at its end or a tag that the table's columns share, such as `l_`. */
  readonly words: readonly string[];
  /** Whether it ends like an id or like a code. */
  readonly marker?: 'id' | 'code';
  /** What it names: `customer` for `customer_id`. */
  readonly stem: readonly string[];
}

/** Drops words that say nothing of what a row is, unless nothing else would be left. */
function withoutNoise(words: readonly string[]): string[] {
  const telling = words.filter((word) => !tableNoise.has(word));
  return telling.every(isNumber) ? [...words] : telling.map(singular);
}

function splitMarker(words: readonly string[]): Pick<ColumnName, 'marker' | 'stem'> {
  const last = words.at(-1) ?? '';
  for (const [marker, vocabulary] of [['id', idWords] as const, ['code', codeWords] as const]) {
    const ending = endingIn(last, vocabulary);
    if (ending !== undefined)
      return { marker, stem: [...words.slice(0, -1), last.slice(0, -ending.length)].filter(Boolean) };
  }
  // `id_customer`, `teamIDwinner`
  const inner = words.findIndex((word, index) => word === 'id' || (index === 0 && /^(fk|pk|cod|code)$/.test(word)));
  return inner < 0 ? { stem: words } : { marker: 'id', stem: words.toSpliced(inner, 1) };
}

export function readColumnName(name: string, tag?: string): ColumnName {
  const full = wordsOf(name);
  const words = full.slice(
    full.length > 1 && full[0] === tag ? 1 : 0,
    full.findLastIndex((word) => !isNumber(word)) + 1,
  );
  const { marker, stem } = splitMarker(words);
  return { full, words, marker, stem: withoutNoise(stem) };
}

/** The short first word that nearly all of a table's columns carry. */
export function sharedTag(names: readonly string[]): string | undefined {
  const firsts = names.map((name) => /^([a-z]{1,3})_./i.exec(name)?.[1]?.toLowerCase());
  const [tag] = firsts;
  const share = firsts.filter((first) => first === tag).length / names.length;
  return tag !== 'id' && names.length > 1 && share >= 0.75 ? tag : undefined;
}

/** What a row of the table is: `customer` for `ods_customers_df`. */
export function tableWords(name: string): string[] {
  const words = wordsOf(name.slice(name.lastIndexOf('.') + 1)).map((word) =>
    word.replace(/(?<=.{2})(信息|主|维度?|快照|全量)?表$|(?<=.{2})信息$/u, ''),
  );
  return withoutNoise(words);
}

/** Whether a table's name leaves open what its rows are: `data`, `export_2024`, `t3`. */
export function saysNothing(words: readonly string[]): boolean {
  return words.every((word) => tableNoise.has(word) || isNumber(word) || (word.length < 3 && !isChinese(word)));
}

/** `dept` for `department`, `cust` for `customer`. */
export function abbreviates(short: string, long: string): boolean {
  if (short.length < 3 || short.length >= long.length || isChinese(short)) return false;
  if (long.startsWith(short)) return true;
  // Past its first letters, an abbreviation keeps consonants only.
  let shared = 0;
  while (short[shared] === long[shared]) shared++;
  let position = shared;
  for (const letter of short.slice(shared)) {
    position = long.indexOf(letter, position) + 1;
    if (position === 0 || /[aeiou]/.test(letter)) return false;
  }
  return shared > 0;
}

export function sameWord(left: string, right: string): boolean {
  return left === right || abbreviates(left, right) || abbreviates(right, left);
}

function saysSame(left: readonly string[], right: readonly string[]): boolean {
  if (left.length === 0 || right.length === 0) return false;
  if (left.join('') === right.join('')) return true;
  if (synonyms.some((names) => names.has(left.join('')) && names.has(right.join('')))) return true;
  if (left.length === 1 && right.length === 1) return shortens(left.join(), right.join());
  return left.length === right.length && left.every((word, index) => sameWord(word, right[index] ?? ''));
}

/** `order` is the start of `orderline` too, so a prefix counts only where it is too short to be a word of its own. */
function shortens(left: string, right: string): boolean {
  const [short, long] = left.length < right.length ? [left, right] : [right, left];
  return (
    abbreviates(short, long) &&
    !/^(line|item|detail|supp|type|group|status|log|history|categor)/.test(long.slice(short.length))
  );
}

function endsWith(words: readonly string[], ending: readonly string[]): boolean {
  if (words.some((_, start) => saysSame(words.slice(start), ending))) return true;
  const glued = ending.join('');
  return (glued.length > 3 || (glued.length > 1 && isChinese(glued))) && words.join('').endsWith(glued);
}

function holds(words: readonly string[], part: readonly string[]): boolean {
  const glued = part.join('');
  if ((glued.length > 3 || (glued.length > 1 && isChinese(glued))) && words.join('').includes(glued)) return true;
  return words.some((_, end) => endsWith(words.slice(0, end + 1), part));
}

type NameTest = (left: readonly string[], right: readonly string[]) => boolean;

/** Numbers tell names apart where both have some, as `area1_id` and `area2` do. In `orders_2021` one says nothing. */
function mindingNumbers(test: NameTest): NameTest {
  return (left, right) => {
    const [leftNumbers, rightNumbers] = [left.filter(isNumber), right.filter(isNumber)];
    if (leftNumbers.length + rightNumbers.length === 0) return test(left, right);
    if (leftNumbers.length > 0 && rightNumbers.length > 0 && Number(leftNumbers.at(-1)) !== Number(rightNumbers.at(-1)))
      return false;
    return test(
      left.filter((word) => !isNumber(word)),
      right.filter((word) => !isNumber(word)),
    );
  };
}

/** Whether two names say the same, however they are split into words or shortened. */
export const sameName: NameTest = mindingNumbers(saysSame);

/** Whether a name ends with another, as `billing_address` does with `address`. */
export const endsWithName: NameTest = mindingNumbers(endsWith);

/** Whether a name holds another anywhere in it. */
export const holdsName: NameTest = mindingNumbers(holds);
