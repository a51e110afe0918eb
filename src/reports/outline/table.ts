import type { Report, TableReport } from '../../result/report.js';
import { counted, formatCount } from '../../wording.js';
import { type Block, type Fact, fact, facts, grid, sql } from './block.js';
import { columnsGrid, excludedFact } from './columns.js';
import { describeCost } from './cost.js';
import { countFacts, duplicatesGrid, historyFacts } from './key.js';
import { linkSql, linksGrid } from './links.js';
import { lines, names, say, words } from './phrase.js';

function keyFacts({ key, verdict, rows }: TableReport, claimed: boolean): Fact[] {
  if (!key) return [];
  const settled = verdict === 'key' || verdict === 'broken-key';
  const counts = settled && rows !== null && (claimed || verdict === 'broken-key') ? countFacts(key, rows) : [];
  return [
    fact(verdict === 'key' ? 'Key' : claimed ? 'Claimed key' : settled ? 'Broken key' : 'Unproven key', [
      names(key.columns),
      key.uniquePart && say`${names(key.uniquePart)} is unique alone today.`,
    ]),
    ...counts,
    fact('Why', key.reasons.map(words)),
  ];
}

function minimalKeysGrid({ minimalKeys = [], minimalKeysPartial }: TableReport): Block[] {
  const found = counted(minimalKeys.length, 'minimal key');
  return grid({
    title: minimalKeysPartial === undefined ? found : `${found} so far`,
    long: true,
    headings: [{ label: 'Width', numeric: true }, { label: 'Columns' }],
    rows: minimalKeys.map((columns) => [{ text: words(formatCount(columns.length)) }, { text: names(columns) }]),
  });
}

function minimalKeysFact({ minimalKeys, minimalKeysPartial }: TableReport): Fact {
  if (minimalKeysPartial !== undefined)
    return fact('Minimal keys', [say`The list is not whole. ${minimalKeysPartial}`]);
  return fact('Minimal keys', minimalKeys?.length === 0 ? [words('None.')] : []);
}

/** What was found about the key, to follow the verdict. */
export function keyBlocks(table: TableReport, command: Report['command']): Block[] {
  const claimed = command === 'check';
  return [
    ...facts(
      fact('Reason', lines(table.reason ?? '')),
      ...keyFacts(table, claimed),
      ...(table.history ? historyFacts(table.history) : []),
      fact(
        'Alternatives',
        table.alternatives.map(({ columns }) => names(columns)),
      ),
      fact(
        'Rejected',
        (table.rejected ?? []).map(({ columns, reason }) => say`${names(columns)}: ${reason}`),
      ),
      minimalKeysFact(table),
      fact('Notes', (table.notes ?? []).map(words)),
    ),
    ...duplicatesGrid(table),
    ...sql('SQL to repeat the finding', table.key?.sql, claimed || table.verdict === 'broken-key'),
  ];
}

export function findingBlocks(table: TableReport, command: Report['command']): Block[] {
  return [...keyBlocks(table, command), ...linksGrid(table), ...table.foreignKeys.flatMap(linkSql)];
}

export function referenceBlocks(table: TableReport, command: Report['command']): Block[] {
  return [
    ...minimalKeysGrid(table),
    // A check gathers no statistics, and bare names and types would only push its finding off the screen.
    ...(command === 'check' ? [] : columnsGrid(table)),
    ...facts(excludedFact(table), fact('Cost', [words(describeCost(table.cost))])),
  ];
}

/** Everything that follows a table's verdict. */
export function tableBlocks(table: TableReport, command: Report['command']): Block[] {
  return [...findingBlocks(table, command), ...referenceBlocks(table, command)];
}
