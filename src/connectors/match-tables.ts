import { KeyprobeError } from '../errors.js';
import { resolveName } from '../nearest-name.js';

/** The names in one schema that a name or a pattern with `*` and `?` stands for. */
export function matchTables(pattern: string, names: readonly string[], place: string): string[] {
  if (names.includes(pattern) || !/[*?]/.test(pattern)) return [resolveName(pattern, names, 'table', place)];
  const source = pattern
    .replace(/[\\^$.+()[\]{}|]/g, '\\$&')
    .replaceAll('*', '.*')
    .replaceAll('?', '.');
  const expression = new RegExp(`^${source}$`, 'isu');
  const matches = names.filter((name) => expression.test(name)).sort();
  if (matches.length > 0) return matches;
  throw new KeyprobeError(
    names.length === 0
      ? `There are no tables in ${place}. Check its name and your right to read it.`
      : `No table in ${place} matches "${pattern}". Leave the pattern out to take all ${names.length}.`,
  );
}
