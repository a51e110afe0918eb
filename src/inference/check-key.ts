import { compareRepeats } from '../probes/duplicates.js';
import { countKey, isKey, type KeyCount } from '../probes/key-count.js';
import { type Column, type Subject, whyIncomparable } from '../probes/subject.js';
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

/**
 * A dedupe chooses within each load date. If a key's dates can agree on one row, each further variant of it must be a
 * second one in some date. So with more variants than that, copies differ whatever is chosen.
 */
async function mustDifferAcrossLoads(subject: Subject, columns: readonly Column[], load: Column): Promise<boolean> {
  const loaded = [...columns, load];
  const others = subject.table.columns.filter((column) => !loaded.includes(column) && !whyIncomparable(column));
  const [inAll, withinLoads] = await Promise.all([
    compareRepeats(subject, columns, others),
    compareRepeats(subject, loaded, others),
  ]);
  return inAll.repeats.conflictingRows > withinLoads.repeats.conflictingRows;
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
  const mayBeReloads = onlyRepeats && load !== undefined && !columns.includes(load);
  const reloads = mayBeReloads && (await countAsReloads(subject, columns, load));
  if (reloads) {
    report.verdict = 'key';
    report.key = reportKey(subject, [...columns, load], reloads);
    report.notes?.push(`${counted(count.duplicateRows, 'row')} only repeated a version from an earlier load date.`);
    return;
  }
  report.verdict = isKey(count) ? 'key' : 'broken-key';
  report.key = reportKey(subject, columns, count);
  if (dedupe && mayBeReloads && (await mustDifferAcrossLoads(subject, columns, load))) {
    report.notes?.push(`Copies differ between values of ${load.name}, and dedupe chooses only within one load date.`);
  } else if (onlyRepeats && dedupe) {
    report.key.mended = true;
    report.notes?.push(
      `The spec's dedupe drops the ${counted(count.duplicateRows, 'duplicate row')}, so this does not fail.`,
    );
  }
  Object.assign(report.key, await explainRepeats(subject, columns, count));
}
