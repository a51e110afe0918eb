import type { Report, TableReport } from './report.js';

function failsCheck({ verdict, key, foreignKeys }: TableReport): boolean {
  return verdict === 'empty' || (verdict === 'broken-key' && !key?.mended) || foreignKeys.some(({ failed }) => failed);
}

/** 0: done. 1: a checked key or link fails, or one broke since the baseline. 2: some of the work was not done. */
export function exitCodeOf({ command, tables, stoppedBy, errors, drift }: Report): 0 | 1 | 2 {
  if (stoppedBy || errors?.length || tables.some(({ verdict }) => verdict === 'error' || verdict === 'undecided'))
    return 2;
  return (command === 'check' && tables.some(failsCheck)) || drift?.some(({ breaking }) => breaking) ? 1 : 0;
}
