import { closest } from 'fastest-levenshtein';
import { KeyprobeError } from './errors.js';

/** The name that the user meant: the exact one, else the only one that differs in case alone. */
export function resolveName(wanted: string, names: readonly string[], what: string, place: string): string {
  if (names.includes(wanted)) return wanted;
  const folded = names.map((name) => name.toLowerCase());
  const [match, ...rivals] = names.filter((_, index) => folded[index] === wanted.toLowerCase());
  if (match !== undefined && rivals.length === 0) return match;
  const advice =
    names.length === 0
      ? `It has no ${what}s.`
      : `Did you mean "${names[folded.indexOf(closest(wanted.toLowerCase(), folded))]}"?`;
  throw new KeyprobeError(`There is no ${what} "${wanted}" in ${place}. ${advice}`);
}
