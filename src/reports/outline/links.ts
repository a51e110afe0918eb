import { formatShare } from '../../result/figures.js';
import type { ForeignKeyReport, TableReport } from '../../result/report.js';
import { columnList, counted } from '../../wording.js';
import { type Block, grid, sql, type Tone } from './block.js';
import { joined, names, type Phrase, say, tableName, value, words } from './phrase.js';

export function linkTone({ failed, orphanRows }: ForeignKeyReport): Tone | undefined {
  if (failed) return 'bad';
  return orphanRows > 0 ? 'warning' : undefined;
}

const parentOf = (link: ForeignKeyReport): Phrase =>
  tableName(link.table, `${link.table}(${link.references.join(', ')})`);

export const linkName = (link: ForeignKeyReport): Phrase => say`${names(link.columns)} → ${parentOf(link)}`;

function allowance({ maxOrphans, failed }: ForeignKeyReport): string {
  if (maxOrphans === undefined) return '';
  const allowed = maxOrphans > 0 && maxOrphans < 1 ? `${Number((100 * maxOrphans).toPrecision(12))}%` : maxOrphans;
  return `, ${failed ? 'over' : 'within'} the ${allowed} allowed`;
}

/** "3 orphan rows (0.3%), over the 0 allowed". */
export function orphanCount(link: ForeignKeyReport, { rows }: TableReport): string {
  if (link.orphanRows === 0) return 'no orphans';
  const share = rows ? ` (${formatShare(link.orphanRows, rows)})` : '';
  return `${counted(link.orphanRows, 'orphan row')}${share}${allowance(link)}`;
}

/** "3 orphans", or nothing, for a diagram. */
export const orphanTag = ({ orphanRows }: ForeignKeyReport): string =>
  orphanRows > 0 ? counted(orphanRows, 'orphan') : '';

export function orphanExamples({ orphans = [] }: ForeignKeyReport): Phrase {
  const tuples = orphans.map((tuple) => tuple.map((text) => value(text, 40)));
  return joined(tuples.map((tuple) => (tuple.length === 1 ? joined(tuple) : say`(${joined(tuple)})`)));
}

export function linksGrid(table: TableReport): Block[] {
  return grid({
    title: 'Links',
    headings: [
      { label: 'From' },
      { label: 'To' },
      { label: 'Orphans' },
      { label: 'Such as' },
      { label: 'Why', optional: true },
    ],
    rows: table.foreignKeys.map((link) => [
      { text: names(link.columns) },
      { text: parentOf(link) },
      { text: words(link.orphanRows === 0 ? 'none' : orphanCount(link, table)), tone: linkTone(link) },
      { text: orphanExamples(link) },
      { text: words(link.reasons?.[0] ?? '') },
    ]),
  });
}

export function linkSql(link: ForeignKeyReport): Block[] {
  return sql(`SQL for the link from ${columnList(link.columns)} to ${link.table}`, link.sql, link.failed === true);
}
