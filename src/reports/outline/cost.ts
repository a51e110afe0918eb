import type { Cost } from '../../result/report.js';
import { counted } from '../../wording.js';

function duration(seconds: number): string {
  if (seconds < 0.01) return 'under 0.01 s';
  if (seconds < 120) return `${seconds.toFixed(seconds < 1 ? 2 : 1)} s`;
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

const byteUnits = ['B', 'kB', 'MB', 'GB', 'TB', 'PB'];

function size(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(bytes) / 3), byteUnits.length - 1);
  return `${Number((bytes / 1000 ** power).toFixed(1))} ${byteUnits[power]}`;
}

/** "5 queries in 1.4 s, reading 6,001,215 rows and 120 MB". */
export function describeCost({ queries, seconds, rowsRead, bytesRead }: Cost): string {
  const read = [rowsRead && counted(rowsRead, 'row'), bytesRead && size(bytesRead)].filter(Boolean).join(' and ');
  return `${counted(queries, 'query', 'queries')} in ${duration(seconds)}${read && `, reading ${read}`}`;
}
