import { counted } from '../wording.js';
import type { KeyReport } from './report.js';

/** A percentage that reads 0% only for none, and 100% only for all. */
export function formatShare(part: number, whole: number): string {
  if (part === 0 || whole === 0) return '0%';
  const percent = (100 * part) / whole;
  if (percent < 0.1) return '<0.1%';
  if (percent > 99.9 && part < whole) return '>99.9%';
  return `${Number(percent.toFixed(1))}%`;
}

/** "3 duplicate rows and 1 row with a NULL". */
export function spoiledRows<K extends Pick<KeyReport, 'duplicateRows' | 'nullRows'>>({
  duplicateRows,
  nullRows,
}: K): string {
  const duplicates = duplicateRows > 0 ? [counted(duplicateRows, 'duplicate row')] : [];
  const nulls = nullRows > 0 ? [`${counted(nullRows, 'row')} with a NULL`] : [];
  return [...duplicates, ...nulls].join(' and ');
}
