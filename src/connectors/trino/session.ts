import { messageOf } from '../../errors.js';
import type { ConnectOptions, Row } from '../connection.js';

const secondsPerUnit: Readonly<Record<string, number>> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400 };

/** The server's limit comes after keyprobe's own, which reports what is known. It ends what a killed run leaves. */
const runTimeMarginSeconds = 5;

export const precisionProperty = 'timestamp_precision';

function secondsOf(duration: string): number {
  const [, amount, unit = ''] = /^([\d.]+)\s*([a-z]+)$/.exec(duration) ?? [];
  return Number(amount) * (secondsPerUnit[unit] ?? 0);
}

/**
 * The session properties that keyprobe sets itself, given the rows of SHOW SESSION.
 *
 * Hive catalogs round timestamps to milliseconds unless told otherwise. They also create columns of just the session's
 * precision, so a connection that writes takes the six digits that Iceberg, Spark and DuckDB have as well.
 */
export function ownProperties(shown: readonly Row[], options: ConnectOptions): Map<string, string> {
  const precision = options.writable ? 'MICROSECONDS' : 'NANOSECONDS';
  const limit = Math.ceil(options.timeoutSeconds ?? Number.POSITIVE_INFINITY) + runTimeMarginSeconds;
  const properties = new Map<string, string>();
  for (const [name, value] of shown) {
    if (name?.endsWith(`.${precisionProperty}`) && value !== precision) properties.set(name, precision);
    if (name === 'query_max_run_time' && limit < secondsOf(value ?? '')) properties.set(name, `${limit}s`);
  }
  return properties;
}

/** The session property for which access control turned a statement away, before the statement began. */
export function deniedProperty(error: unknown): string | undefined {
  return /Access Denied: Cannot set (?:catalog|system) session property ([\w.-]+)/.exec(messageOf(error))?.[1];
}
