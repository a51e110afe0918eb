import type { Report, TableReport } from '../../result/report.js';
import type { RenderOptions } from '../formats.js';
import { driftGrid, noDrift, provenance, runConcerns, tablesGrid, tally } from '../outline/overview.js';
import { plain } from '../outline/phrase.js';
import { tableBlocks } from '../outline/table.js';
import { standing, verdictSentence } from '../outline/verdict.js';
import { drawBlocks, type Screen } from './blocks.js';
import { painter, type Style, wrap, wrapPhrase } from './text.js';

const ruleWidth = 72;

export function renderTerminal(report: Report, { width, color = false }: RenderOptions): string {
  // A terminal that does not know its size says 0.
  const screen: Screen = { width: width || Number.POSITIVE_INFINITY, paint: painter(color) };
  const paragraph = (text: string, style?: Style): string => screen.paint(wrap(text, screen.width), style);
  const verdict = (table: TableReport): string => {
    const sentence = wrapPhrase(verdictSentence(table, report.command), screen.width);
    return screen.paint(screen.paint(sentence, standing(table).tone), 'strong');
  };
  const details = (table: TableReport): string[] => {
    // Among many tables, the SQL of those that passed would bury the rest.
    const passed =
      report.tables.length > 1 && table.verdict === 'key' && !table.foreignKeys.some((link) => link.failed);
    return drawBlocks(
      tableBlocks(table, report.command).filter(({ kind }) => kind !== 'sql' || !passed),
      screen,
    );
  };
  const aboutRun = [
    ...runConcerns(report).map(({ text, tone }) => paragraph(plain(text), tone)),
    ...(report.drift?.length === 0 ? [paragraph(noDrift)] : drawBlocks(driftGrid(report), screen)),
  ];
  const rule = screen.paint('─'.repeat(Math.min(screen.width, ruleWidth)), 'faint');
  const [only, ...others] = report.tables;
  const parts =
    only && others.length === 0
      ? [verdict(only), ...details(only), ...aboutRun]
      : [
          paragraph(tally(report), 'strong'),
          ...drawBlocks(tablesGrid(report), screen),
          ...aboutRun,
          ...report.tables.flatMap((table) => [`${rule}\n${verdict(table)}`, ...details(table)]),
          `${rule}\n${paragraph(tally(report))}\n${paragraph(plain(provenance(report)), 'faint')}`,
        ];
  return `${parts.join('\n\n')}\n`;
}
