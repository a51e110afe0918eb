import { countKey, isKey, type KeyCount } from '../probes/key-count.js';
import type { Column, Subject } from '../probes/subject.js';
import type { TableReport } from '../result/report.js';
import { counted } from '../wording.js';
import { areReloads, explainRepeats, reportKey } from './key-report.js';

export interface KeyClaim {
  readonly columns: readonly Column[];
  /** Rows that differ in this column alone are one version loaded twice. */
  readonly load?: Column;
  /** One row per key will be kept. */
  readonly dedupe?: boolean;
}

/** The counts of the key with its load date, if all its repeats are one version that landed in several loads. */
async function countAsReloads(
  subject: Subject,
  columns: readonly Column[],
  load: Column,
): Promise<KeyCount | undefined> {
  const count = await countKey(subject, [...columns, load]);
  return isKey(count) && (await areReloads(subject, columns, load)) ? count : undefined;
}

/** Tests a claimed key. Findings go into `report` as they come, so that a stopped run keeps them. */
export async function checkKey(
  subject: Subject,
  { columns, load, dedupe }: KeyClaim,
  report: TableReport,
): Promise<void> {
  const count = await countKey(subject, columns);
  report.rows = count.rows;
  if (count.rows === 0) {
    report.verdict = 'empty';
    return;
  }
  const onlyRepeats = count.nullRows === 0 && count.duplicateRows > 0;
  const reloads = onlyRepeats && load && !columns.includes(load) && (await countAsReloads(subject, columns, load));
  if (reloads) {
    report.verdict = 'key';
    report.key = reportKey(subject, [...columns, load], reloads);
    report.notes?.push(`${counted(count.duplicateRows, 'row')} only repeated a version from an earlier load date.`);
    return;
  }
  report.verdict = isKey(count) ? 'key' : 'broken-key';
  report.key = reportKey(subject, columns, count);
  if (onlyRepeats && dedupe) {
    report.key.mended = true;
    report.notes?.push(
      `The spec's dedupe drops the ${counted(count.duplicateRows, 'duplicate row')}, so this does not fail.`,
    );
  }
  Object.assign(report.key, await explainRepeats(subject, columns, count));
}
