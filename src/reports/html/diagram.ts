import { printable } from '../../printable.js';
import { columnList } from '../../wording.js';
import { type Markup, markup } from '../markup.js';
import type { Tone } from '../outline/block.js';
import { linkName, linkTone, orphanCount, orphanTag } from '../outline/links.js';
import { plain, value } from '../outline/phrase.js';
import type { Entity, Relationship, Relationships } from '../outline/relationships.js';
import { standing } from '../outline/verdict.js';
import { widthOf } from '../terminal/text.js';
import { type Arrow, type Box, layOut, type Point, pageWidth } from './diagram-layout.js';

// Labels are set in a monospaced font, whose advance is 0.6 em, so that they can be measured without a browser.
const titleAdvance = 7.9;
const lineAdvance = 7.3;
const lineHeight = 15;
const padding = 8;
const longestLabel = 40;
const keyLines = 4;
/** One long name would widen its whole column, so it is broken between words at about this length. */
const nameLine = 20;
/** Below this scale the labels cannot be read, so the diagram scrolls instead. */
const smallestScale = 0.72;

interface Line {
  readonly text: string;
  readonly style?: Tone | 'name';
}

interface TableBox extends Box, Entity {
  readonly lines: readonly Line[];
}

type LinkArrow = Arrow & Relationship;

const label = (text: string): string => plain(value(text, longestLabel));

function nameLines(name: string): Line[] {
  const lines = [''];
  for (const word of plain(value(name, 2 * longestLabel)).split(/(?<=[_. ])|(?<=\p{Ll})(?=\p{Lu})/u)) {
    const last = lines.pop() ?? '';
    lines.push(...(last && widthOf(last + word) > nameLine ? [last, word] : [last + word]));
  }
  return lines.map((text) => ({ text, style: 'name' }));
}

function detailLines({ table, key }: Entity): Line[] {
  if (!table) return [{ text: 'not in this report' }];
  const shown = key.length > keyLines ? [...key.slice(0, keyLines - 1), `+${key.length - keyLines + 1} more`] : key;
  const { label: verdict, tone } = standing(table);
  const selfLinks = table.foreignKeys.filter((link) => link.table === table.name);
  return [
    ...shown.map((column) => ({ text: label(column) })),
    ...(table.verdict === 'key' ? [] : [{ text: verdict, style: tone }]),
    ...selfLinks.map((link) => ({
      text: `↻ ${[label(columnList(link.columns)), orphanTag(link)].filter(Boolean).join(': ')}`,
      style: linkTone(link),
    })),
  ];
}

function boxOf(entity: Entity): TableBox {
  const lines = [...nameLines(entity.name), ...detailLines(entity)];
  const widths = lines.map(({ text, style }) => (style === 'name' ? titleAdvance : lineAdvance) * widthOf(text));
  const width = Math.ceil(Math.max(...widths)) + 2 * padding;
  return { ...entity, lines, width, height: lineHeight * lines.length + 12 };
}

function arrowOf(relationship: Relationship): LinkArrow {
  const { length } = orphanTag(relationship.link);
  const tag = length > 0 ? { width: Math.ceil(lineAdvance * length) + padding, height: 18 } : undefined;
  return { ...relationship, from: relationship.child.id, to: relationship.parent.id, tag };
}

const moveTo = (x: number, y: number): Markup => markup`transform="translate(${Math.round(x)} ${Math.round(y)})"`;

function boxSvg({ id, name, table, lines, x, y, width, height }: TableBox & Point): Markup {
  const texts = lines.map(
    ({ text, style }, i) =>
      markup`<text${style && markup` class="${style}"`} x="${padding}" y="${18 + lineHeight * i}">${text}</text>`,
  );
  const target = table && markup` href="#${id}"`;
  const place = moveTo(x - width / 2, y - height / 2);
  return markup`<a class="entity ${table && standing(table).tone}" data-id="${id}"${target} ${place}>
<title>${printable(name)}</title><rect width="${width}" height="${height}" rx="5"/>
${texts}</a>\n`;
}

function arrowSvg({ from, to, child, link, tag, tagAt, path }: LinkArrow & { path: string; tagAt: Point }): Markup {
  const tone = linkTone(link) ?? 'plain';
  const orphans =
    tag &&
    markup`<g ${moveTo(tagAt.x - tag.width / 2, tagAt.y - tag.height / 2)}>
<rect width="${tag.width}" height="${tag.height}" rx="9"/>
<text x="${tag.width / 2}" y="13">${orphanTag(link)}</text></g>`;
  return markup`<g class="link ${tone}" data-ends="${from} ${to}">
<title>${printable(child.name)}: ${plain(linkName(link))}, ${orphanCount(link, child.table)}</title>
<path d="${path}" marker-end="url(#arrow-${tone})"/>${orphans}</g>\n`;
}

const arrowheads = ['plain', 'warning', 'bad'].map(
  (tone) => markup`<marker id="arrow-${tone}" class="${tone}" refX="8" refY="4" markerWidth="8" markerHeight="8"
markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>`,
);

export function diagram({ entities, links }: Relationships): Markup {
  // Arrows with orphans come last, so that no other is drawn over a count.
  const between = links
    .filter(({ child, parent }) => child !== parent)
    .sort((a, b) => Math.sign(a.link.orphanRows) - Math.sign(b.link.orphanRows));
  const { width, height, islands } = layOut(entities.map(boxOf), between.map(arrowOf));
  const drawn = islands.map(
    ({ corner, arrows, boxes }) =>
      markup`<g ${moveTo(corner.x, corner.y)}>${arrows.map(arrowSvg)}${boxes.map(boxSvg)}</g>`,
  );
  const size = `--natural:${width}px;--least:${Math.round(smallestScale * width)}px`;
  return markup`<svg id="diagram" role="group" aria-label="Relationships" viewBox="0 0 ${width} ${height}"
style="${size}"${width > pageWidth && markup` class="wide"`}>
<defs>${arrowheads}</defs>${drawn}</svg>`;
}
