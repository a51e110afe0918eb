import type { Report, TableReport } from './report.js';

/** The key is proven, or the spec's dedupe removes all that spoils it. */
export function keyPasses({ verdict, key }: TableReport): boolean {
  return verdict === 'key' || (verdict === 'broken-key' && key?.mended === true);
}

function failsCheck(table: TableReport): boolean {
  return !keyPasses(table) || table.foreignKeys.some(({ failed }) => failed);
}

/** 0: done. 1: a checked key or link fails, or one broke since the baseline. 2: some of the work was not done. */
export function exitCodeOf({ command, tables, stoppedBy, errors, drift }: Report): 0 | 1 | 2 {
  if (stoppedBy || errors?.length || tables.some(({ verdict }) => verdict === 'error' || verdict === 'undecided'))
    return 2;
  return (command === 'check' && tables.some(failsCheck)) || drift?.some(({ breaking }) => breaking) ? 1 : 0;
}
