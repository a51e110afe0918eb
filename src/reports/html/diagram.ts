import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from '@dagrejs/dagre';
import { printable } from '../../printable.js';
import { counted } from '../../wording.js';
import { type Markup, markup } from '../markup.js';
import { linkName, linkTone, orphanCount } from '../outline/links.js';
import { plain, value } from '../outline/phrase.js';
import type { Entity, Relationship, Relationships } from '../outline/relationships.js';
import { verdicts } from '../outline/verdict.js';
import { widthOf } from '../terminal/text.js';

// Labels are set in a monospaced font, whose advance is 0.6 em, so that they can be measured without a browser.
const titleAdvance = 7.9;
const lineAdvance = 6.7;
const lineHeight = 15;
const padding = 9;
const longestLabel = 40;
const keyLines = 4;
/** Below this scale the labels cannot be read, so the diagram scrolls instead. */
const smallestScale = 0.72;

const label = (text: string): string => plain(value(text, longestLabel));

function linesOf({ table }: Entity): string[] {
  if (!table) return ['not in this report'];
  const key = table.verdict === 'key' || table.verdict === 'broken-key' ? (table.key?.columns ?? []) : [];
  const shown = key.length > keyLines ? [...key.slice(0, keyLines - 1), `+${key.length - keyLines + 1} more`] : key;
  return [...shown.map(label), ...(table.verdict === 'key' ? [] : [`(${verdicts[table.verdict].label})`])];
}

function boxOf(entity: Entity): NodeLabel {
  const lines = linesOf(entity);
  const widths = [titleAdvance * widthOf(label(entity.name)), ...lines.map((line) => lineAdvance * widthOf(line))];
  return { width: Math.ceil(Math.max(...widths)) + 2 * padding, height: lineHeight * (lines.length + 1) + 12 };
}

const orphanLabel = ({ link }: Relationship): string => (link.orphanRows > 0 ? counted(link.orphanRows, 'orphan') : '');

function entitySvg(entity: Entity, { x = 0, y = 0, width, height }: NodeLabel): Markup {
  const { id, name, table } = entity;
  const lines = linesOf(entity).map(
    (line, i) => markup`<text x="${padding}" y="${18 + lineHeight * (i + 1)}">${line}</text>`,
  );
  const place = `translate(${Math.round(x - width / 2)} ${Math.round(y - height / 2)})`;
  return markup`<a class="entity ${table && verdicts[table.verdict].tone}" data-id="${id}"${table && markup` href="#${id}"`} transform="${place}"><title>${printable(name)}</title><rect width="${width}" height="${height}" rx="5"/><text class="name" x="${padding}" y="18">${label(name)}</text>${lines}</a>\n`;
}

const at = ({ x, y }: Point): string => `${Math.round(x)} ${Math.round(y)}`;

/** A smooth line from the first point to the last, pulled towards those between. */
function curve(points: readonly Point[]): string {
  return points
    .map((point, i) => {
      const next = points[i + 1];
      if (i === 0) return `M${at(point)}`;
      if (!next) return '';
      const end = i === points.length - 2 ? next : { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 };
      return `Q${at(point)} ${at(end)}`;
    })
    .join('');
}

function linkSvg(relationship: Relationship, { points = [], x = 0, y = 0 }: EdgeLabel): Markup {
  const { child, parent, link } = relationship;
  const title = `${printable(child.name)}: ${plain(linkName(link))}, ${orphanCount(link, child.table)}`;
  const orphans = orphanLabel(relationship);
  const tone = linkTone(link) ?? 'plain';
  return markup`<g class="link ${tone}" data-ends="${child.id} ${parent.id}"><title>${title}</title><path d="${curve(points)}" marker-end="url(#arrow-${tone})"/>${orphans && markup`<text x="${Math.round(x)}" y="${Math.round(y) + 4}">${orphans}</text>`}</g>\n`;
}

const arrows = ['plain', 'warning', 'bad'].map(
  (tone) =>
    markup`<marker id="arrow-${tone}" class="${tone}" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>`,
);

export function diagram({ entities, links }: Relationships): Markup {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ rankdir: 'LR', nodesep: 14, edgesep: 8, ranksep: 64, marginx: 16, marginy: 16 });
  for (const entity of entities) graph.setNode(entity.id, boxOf(entity));
  const edges = links.map((relationship, i) => {
    const width = lineAdvance * orphanLabel(relationship).length;
    const edge: EdgeLabel = width > 0 ? { width, height: lineHeight, labelpos: 'c' } : {};
    graph.setEdge(relationship.child.id, relationship.parent.id, edge, String(i));
    return { relationship, edge };
  });
  layout(graph, { useDynamic: false });
  const [width, height] = [Math.ceil(graph.graph().width ?? 0), Math.ceil(graph.graph().height ?? 0)];
  const size = `--natural:${width}px;--least:${Math.round(smallestScale * width)}px`;
  return markup`<svg id="diagram" role="group" aria-label="Relationships" viewBox="0 0 ${width} ${height}" style="${size}"><defs>${arrows}</defs>
${edges.map(({ relationship, edge }) => linkSvg(relationship, edge))}${entities.map((entity) => entitySvg(entity, graph.node(entity.id)))}</svg>`;
}
