import type { Report, TableReport, Verdict } from '../../result/report.js';
import { counted, formatCount } from '../../wording.js';
import { type Grid, grid, type Tone } from './block.js';
import { describeCost } from './cost.js';
import { linkName, linkTone, orphanCount } from './links.js';
import { code, joined, lines, names, type Phrase, say, tableName, words } from './phrase.js';
import { partitionsRead, standing, verdictSentence } from './verdict.js';

/** Something that a reader should look at. */
export interface Concern {
  readonly tone: Tone;
  readonly label: string;
  readonly text: Phrase;
}

const stops: Readonly<Record<NonNullable<Report['stoppedBy']>, string>> = {
  interrupt: 'The run was interrupted, so this report holds only what was known by then.',
  timeout: 'The run reached its time limit, so findings may be missing. Raise --timeout to finish it.',
  'max-queries': 'The run reached its limit on queries, so findings may be missing. Raise --max-queries to finish it.',
};

/** What left the report incomplete. */
export function runConcerns({ stoppedBy, errors = [] }: Report): Concern[] {
  return [
    ...(stoppedBy ? [{ tone: 'warning', label: 'stopped', text: words(stops[stoppedBy]) } as const] : []),
    ...errors.map((error): Concern => ({ tone: 'bad', label: 'error', text: joined(lines(error), ' ') })),
  ];
}

function tableConcerns(table: TableReport, command: Report['command']): Concern[] {
  const text = joined([verdictSentence(table, command), ...lines(table.reason ?? '').slice(0, 1)], ' ');
  return [
    ...(table.verdict === 'key' ? [] : [{ ...standing(table), text }]),
    ...table.foreignKeys.flatMap((link) => {
      const tone = linkTone(link);
      const text = say`In ${tableName(table.name)}, ${linkName(link)} has ${orphanCount(link, table)}.`;
      return tone ? [{ tone, label: 'orphans', text }] : [];
    }),
  ];
}

/** What needs attention, the worst first. */
export function concerns(report: Report): Concern[] {
  const breaking = (report.drift ?? []).filter((drift) => drift.breaking);
  const findings = [
    ...breaking.map(
      ({ table, message }): Concern => ({ tone: 'bad', label: 'drift', text: say`${tableName(table)}: ${message}` }),
    ),
    ...report.tables.flatMap((table) => tableConcerns(table, report.command)),
  ];
  return [...runConcerns(report), ...findings.sort((a, b) => Number(b.tone === 'bad') - Number(a.tone === 'bad'))];
}

const tallyWords: Readonly<Record<Verdict, string>> = {
  key: 'with a proven key',
  'broken-key': 'with a broken key',
  'no-key': 'with no key',
  empty: 'empty',
  undecided: 'undecided',
  error: 'unreadable',
};

/** "8 tables: 7 with a proven key, 1 with a broken key. 9 links, 1 with orphans." */
export function tally({ tables }: Report): string {
  if (tables.length === 0) return 'No tables were read.';
  const parts = Object.entries(tallyWords).flatMap(([verdict, text]) => {
    const count = tables.filter((table) => table.verdict === verdict).length;
    return count > 0 ? [`${formatCount(count)} ${text}`] : [];
  });
  const links = tables.flatMap((table) => table.foreignKeys);
  const orphaned = links.filter((link) => link.orphanRows > 0).length;
  const linkTally = ` ${counted(links.length, 'link')}, ${orphaned > 0 ? formatCount(orphaned) : 'none'} with orphans.`;
  return `${counted(tables.length, 'table')}: ${parts.join(', ')}.${links.length > 0 ? linkTally : ''}`;
}

function narrowing(table: TableReport): string {
  if (table.scope.wholeTable || table.rows === null) return '';
  return [partitionsRead(table), table.scope.where !== undefined && 'filtered'].filter(Boolean).join(', ') || 'part';
}

/** One row for each table, in the report's order. */
export function tablesGrid({ tables }: Report): Grid[] {
  return grid({
    title: 'Tables',
    headings: [
      { label: 'Table' },
      { label: 'Verdict' },
      { label: 'Key' },
      { label: 'History', optional: true },
      { label: 'Rows', numeric: true },
      { label: 'Scope' },
      { label: 'Links', numeric: true, optional: true },
      { label: 'Orphans', numeric: true },
    ],
    rows: tables.map((table) => {
      const orphans = table.foreignKeys.reduce((sum, link) => sum + link.orphanRows, 0);
      const failed = table.foreignKeys.some((link) => link.failed);
      return [
        { text: tableName(table.name) },
        { text: words(standing(table).label), tone: standing(table).tone },
        { text: table.key ? names(table.key.columns) : [] },
        { text: words(table.history?.kind ?? '') },
        { text: words(table.rows === null ? '' : formatCount(table.rows)) },
        { text: words(narrowing(table)) },
        { text: words(table.foreignKeys.length > 0 ? formatCount(table.foreignKeys.length) : '') },
        { text: words(orphans > 0 ? formatCount(orphans) : ''), tone: failed ? 'bad' : 'warning' },
      ];
    }),
  });
}

export const noDrift = 'Nothing drifted from the baseline.';

export function driftGrid({ drift = [] }: Report): Grid[] {
  return grid({
    title: 'Drift from the baseline',
    headings: [{ label: 'Table' }, { label: 'Drift' }, { label: 'What changed' }],
    rows: drift.map(({ table, breaking, message }) => [
      { text: tableName(table) },
      breaking ? { text: words('breaking'), tone: 'bad' } : { text: words('changed') },
      { text: words(message) },
    ]),
  });
}

/** Where and when the run was made, and what it cost. */
export function provenance({ command, engine, connection, startedAt, cost }: Report): Phrase {
  const parts = [
    say`keyprobe ${command ?? 'profile'}${engine ? ` on ${engine}` : ''}`,
    ...(connection ? [code(connection)] : []),
    ...(startedAt ? [words(startedAt.replace(/T(\d\d:\d\d)[\d:.]*Z$/, ' $1 UTC'))] : []),
    ...(cost ? [words(describeCost(cost))] : []),
  ];
  return joined(parts, ' · ');
}
