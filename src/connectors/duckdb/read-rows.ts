import type { DuckDBResult, DuckDBValue } from '@duckdb/node-api';
import type { Row } from '../connection.js';
import { loadDriver } from './driver.js';

function textOf(value: DuckDBValue): string | null {
  if (value === null || typeof value === 'string') return value;
  if (typeof value !== 'object') return Object.is(value, -0) ? '-0' : String(value);
  const { DuckDBDateValue, DuckDBTimestampTZValue, DuckDBTimestampValue } = loadDriver();
  // The driver prints an endless date as a day in the year 5881580, and a zoned time in Node's own zone.
  if (value instanceof DuckDBDateValue && !value.isFinite) return value.days > 0 ? 'infinity' : '-infinity';
  if (!(value instanceof DuckDBTimestampTZValue)) return String(value);
  return `${new DuckDBTimestampValue(value.micros)}${value.isFinite ? '+00' : ''}`;
}

/** The driver's own conversions round decimals and timestamps; its value objects print in full. */
export async function readRows(result: DuckDBResult): Promise<Row[]> {
  try {
    // Reading by rows asks the native half for the column count at each one.
    const columns = await result.getColumns();
    return (columns[0] ?? []).map((_, row) => columns.map((values) => textOf(values[row] as DuckDBValue)));
  } finally {
    result.closeSync();
  }
}
