import type { Model } from './spec-schema.js';

/** The source columns that identify a row: the business key and the history column. */
export function rowKeyOf({ businessKey, history }: Model): string[] {
  return history?.column === undefined ? [...businessKey] : [...businessKey, history.column];
}
