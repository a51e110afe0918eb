import type { Block, Fact } from '../outline/block.js';
import type { Phrase } from '../outline/phrase.js';
import { drawGrid } from './grid.js';
import { indent, type Paint, wrap, wrapPhrase } from './text.js';

export interface Screen {
  readonly width: number;
  readonly paint: Paint;
}

const margin = 2;
/** With less room than this beside the labels, the text goes below them. */
const roomBeside = 30;

function drawFacts(facts: readonly Fact[], { width, paint }: Screen): string {
  const labelWidth = Math.max(...facts.map(({ label }) => label.length)) + margin;
  const beside = width - labelWidth >= roomBeside;
  const offset = beside ? labelWidth : margin;
  // Later lines of one item hang, so that the next item stands out.
  const item = (text: Phrase): string => wrapPhrase(text, width - offset - margin).replaceAll('\n', '\n  ');
  const drawn = facts.map(({ label, lines }) => {
    const body = indent(lines.map(item).join('\n'), offset);
    return paint(label, 'faint') + (beside ? body.slice(label.length) : `\n${body}`);
  });
  return drawn.join('\n');
}

function drawBlock(block: Block, screen: Screen): string {
  const { width, paint } = screen;
  if (block.kind === 'facts') return indent(drawFacts(block.facts, { paint, width: width - margin }), margin);
  const title = paint(wrap(block.title, width), 'strong');
  // SQL is neither wrapped nor indented, so that it runs as it is pasted.
  if (block.kind === 'sql') return `${title}\n${block.sql}`;
  const footnote = block.footnote ? `\n${paint(wrap(block.footnote, width - margin), 'faint')}` : '';
  return `${title}\n${indent(drawGrid(block, width - margin, paint) + footnote, margin)}`;
}

export function drawBlocks(blocks: readonly Block[], screen: Screen): string[] {
  return blocks.filter((block) => block.kind !== 'sql' || block.wanted).map((block) => drawBlock(block, screen));
}
