import type { Row } from '../connection.js';

/** One answer in Trino's client protocol. Its numbers are text. */
export interface Page {
  readonly id: string;
  readonly nextUri?: string;
  readonly data?: readonly (readonly unknown[])[];
  readonly stats: { readonly state: string; readonly processedRows?: string; readonly physicalInputBytes?: string };
  readonly error?: { readonly message?: string; readonly errorName: string };
}

const stringOrNumber = /("[^"\\]*(?:\\.[^"\\]*)*")|-?\d[\d.eE+-]*/g;

/** The page in a response, unless something else answered. JSON.parse alone would round a BIGINT past 2^53. */
export function parsePage(body: string): Page | undefined {
  try {
    const page: Page = JSON.parse(body.replace(stringOrNumber, (token, string) => string ?? `"${token}"`));
    const { id, stats, data, nextUri, error } = page;
    const isWellFormed = typeof id === 'string' && typeof stats.state === 'string' && (data ?? []).every(Array.isArray);
    // A last page that tells of neither success nor failure would pass for a result with rows missing.
    const leadsOn = nextUri ? URL.canParse(nextUri) : stats.state === 'FINISHED';
    return isWellFormed && (error || leadsOn) ? page : undefined;
  } catch {
    return undefined;
  }
}

export function rowsOf(page: Page): Row[] {
  return (page.data ?? []).map((row) =>
    row.map((value) => (value === null || typeof value === 'string' ? value : JSON.stringify(value))),
  );
}
