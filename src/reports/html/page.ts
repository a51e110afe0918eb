import { createHash } from 'node:crypto';
import { printable } from '../../printable.js';
import type { Report, TableReport } from '../../result/report.js';
import { counted } from '../../wording.js';
import { type Markup, markup, trusted } from '../markup.js';
import { concerns, driftGrid, noDrift, provenance, tablesGrid, tally } from '../outline/overview.js';
import { relationships, tableId } from '../outline/relationships.js';
import { findingBlocks, referenceBlocks } from '../outline/table.js';
import { standing, verdictSentence } from '../outline/verdict.js';
import { type Anchors, badge, blockHtml, folding, gridHtml, phraseHtml } from './blocks.js';
import { diagram } from './diagram.js';
import { partitionChart } from './partition-chart.js';
import { script } from './script.js';
import { styles } from './styles.js';

const concernsInView = 12;

const scriptDigest = createHash('sha256').update(script).digest('base64');
/** The browser itself refuses any request, and any script but ours. */
const policy = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${scriptDigest}'`;

const toolbar = markup`<nav>
<a href="#top">keyprobe</a>
<span id="matches" class="faint" role="status"></span>
<input id="search" class="scripted" type="search" aria-label="Search" placeholder="Search tables and columns (/)">
<button id="theme" class="scripted" type="button" aria-pressed="false">Dark</button>
</nav>`;

const zoomButtons = markup`<span class="scripted">
<button type="button" data-zoom="0.8" aria-label="Zoom out">−</button>
<button type="button" data-zoom="1.25" aria-label="Zoom in">+</button>
<button type="button" data-zoom="fit">Fit</button>
</span>`;

function section(id: string, title: string, body: Markup): Markup {
  return markup`<section id="${id}"><h2>${title}</h2>\n${body}</section>\n`;
}

function attention(report: Report, anchors: Anchors): Markup {
  const items = concerns(report).map(
    ({ tone, label, text }) => markup`<li>${badge(tone, label)}<span>${phraseHtml(text, anchors)}</span></li>\n`,
  );
  if (items.length === 0) return markup`<p id="attention" class="calm">Nothing needs attention.</p>\n`;
  const rest = items.slice(concernsInView);
  const more = rest.length > 0 && folding(`${rest.length} more`, markup`<ul>${rest}</ul>`, false);
  return section('attention', 'Needs attention', markup`<ul>${items.slice(0, concernsInView)}</ul>${more}`);
}

function relationshipSection(report: Report): Markup | undefined {
  const graph = relationships(report);
  if (graph.links.length === 0) return undefined;
  const unlinked = report.tables.length - graph.entities.filter((entity) => entity.table).length;
  const legend = [
    "A box lists a table's key, and an arrow points at a parent.",
    graph.links.some(({ child, parent }) => child === parent) && ' ↻ is a link to the table itself.',
    ' Point at a table to pick out its links.',
    unlinked > 0 && ` Not drawn: ${counted(unlinked, 'table')} with no links.`,
  ];
  const tools = markup`<div class="tools"><p class="faint">${legend}</p>${zoomButtons}</div>`;
  return section('relationships', 'Relationships', markup`${tools}<div class="scroll">${diagram(graph)}</div>`);
}

function tableSection(table: TableReport, id: string, command: Report['command'], anchors: Anchors): Markup {
  const { tone, label } = standing(table);
  const about = [table.source !== table.name && table.source, table.comment].filter(Boolean).join(' · ');
  return markup`<section class="table" id="${id}" tabindex="-1">
<header><h2>${printable(table.name)}</h2>${badge(tone, label)}</header>
${about && markup`<p class="faint about">${about}</p>`}
<p class="verdict ${tone}">${phraseHtml(verdictSentence(table, command))}</p>
${findingBlocks(table, command).map((block) => blockHtml(block, anchors))}
${partitionChart(table)}
${referenceBlocks(table, command).map((block) => blockHtml(block, anchors))}
</section>\n`;
}

export function renderHtml(report: Report): string {
  const { tables, command } = report;
  const anchors: Anchors = new Map(tables.map((table, i) => [table.name, tableId(i)]));
  const many = tables.length !== 1;
  const subject = many ? counted(tables.length, 'table') : printable(tables[0]?.name ?? '');
  const title = `${command === 'check' ? 'Key check' : 'Key profile'} of ${subject}`;
  const sections = [
    attention(report, anchors),
    report.drift?.length === 0 && markup`<p class="calm">${noDrift}</p>\n`,
    driftGrid(report).map((grid) => section('drift', grid.title, gridHtml(grid, anchors))),
    relationshipSection(report),
    many && tablesGrid(report).map((grid) => section('tables', grid.title, gridHtml(grid, anchors))),
    tables.map((table, i) => tableSection(table, tableId(i), command, anchors)),
  ];
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${trusted(styles)}</style>
</head>
<body id="top">
${toolbar}
<main>
<header>
<h1>${title}</h1>
${many && markup`<p>${tally(report)}</p>`}
<p class="faint">${phraseHtml(provenance(report))}</p>
</header>
${sections}</main>
<script>${trusted(script)}</script>
</body>
</html>
`.source;
}
