import type { Report, TableReport } from '../../result/report.js';
import { markup } from '../markup.js';
import type { Block, Cell, Fact, Grid } from '../outline/block.js';
import { concerns, driftGrid, noDrift, provenance, runConcerns, tablesGrid, tally } from '../outline/overview.js';
import { code } from '../outline/phrase.js';
import { relationships } from '../outline/relationships.js';
import { tableBlocks } from '../outline/table.js';
import { verdictSentence } from '../outline/verdict.js';
import { fenceFor, inline, inlineText } from './inline.js';
import { mermaidDiagram } from './mermaid.js';

function factItem({ label, lines }: Fact): string {
  const items = lines.map(inline);
  return `- **${label}:**${items.length === 1 ? ` ${items.join()}` : items.map((item) => `\n  - ${item}`).join('')}`;
}

function gridTable({ headings, rows, footnote }: Grid): string {
  // A pipe ends a cell even inside backticks.
  const row = (cells: readonly string[]): string =>
    `| ${cells.map((text) => text.replaceAll('|', '\\|')).join(' | ')} |`;
  const cell = ({ text, tone }: Cell): string =>
    tone === 'bad' && inline(text) ? `**${inline(text)}**` : inline(text);
  return [
    row(headings.map(({ label }) => inlineText(label))),
    row(headings.map(({ numeric }) => (numeric ? '--:' : '---'))),
    ...rows.map((cells) => row(cells.map(cell))),
    ...(footnote ? ['', inlineText(footnote)] : []),
  ].join('\n');
}

function titled(title: string, body: string, folded: boolean): string {
  if (!folded) return `### ${inlineText(title)}\n\n${body}`;
  return `<details>\n${markup`<summary>${title}</summary>`.source}\n\n${body}\n\n</details>`;
}

function blockText(block: Block): string {
  if (block.kind === 'facts') return block.facts.map(factItem).join('\n');
  if (block.kind === 'grid') return titled(block.title, gridTable(block), block.long === true);
  const fence = fenceFor(block.sql, 3);
  return titled(block.title, `${fence}sql\n${block.sql}\n${fence}`, !block.wanted);
}

const section = (title: string, body: string | undefined): string[] => (body ? [`## ${title}`, body] : []);

function tableSection(table: TableReport, command: Report['command']): string[] {
  return [
    `## ${inline(code(table.name))}`,
    inline(verdictSentence(table, command)),
    ...tableBlocks(table, command).map(blockText),
  ];
}

export function renderMarkdown(report: Report): string {
  const many = report.tables.length !== 1;
  const attention = (many ? concerns(report) : runConcerns(report)).map(({ text }) => `- ${inline(text)}`);
  const graph = relationships(report);
  const gridSection = (grid: Grid): string[] => section(grid.title, gridTable(grid));
  const parts = [
    '# Key report',
    ...(many ? [tally(report)] : []),
    ...section('Needs attention', attention.join('\n')),
    ...(report.drift?.length === 0 ? [noDrift] : driftGrid(report).flatMap(gridSection)),
    ...(many ? tablesGrid(report).flatMap(gridSection) : []),
    ...(graph.links.length > 0 ? section('Relationships', mermaidDiagram(graph)) : []),
    ...report.tables.flatMap((table) => tableSection(table, report.command)),
    '---',
    inline(provenance(report)),
  ];
  return `${parts.join('\n\n')}\n`;
}
