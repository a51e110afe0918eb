import { messageOf } from '../errors.js';
import { resolveName } from '../nearest-name.js';

// Comparing names takes time in step with the product of their lengths.
const longestCompared = 200;

/** What to say about a name that is not among the known ones. */
export function nameHint(name: string, known: readonly string[], what: string, place: string): string {
  try {
    return `Write "${name}" as "${resolveName(name.slice(0, longestCompared), known, what, place)}".`;
  } catch (error) {
    return messageOf(error);
  }
}
