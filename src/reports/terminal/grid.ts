import Table from 'cli-table3';
import { type Grid, keepColumns } from '../outline/block.js';
import { plain } from '../outline/phrase.js';
import { indent, type Paint, widthOf, wrap, wrapPhrase } from './text.js';

const gap = 2;
/** Text wrapped narrower than this is harder to read than a list. */
const narrowest = 12;
/** Optional columns give way before any text is wrapped narrower than this. */
const comfortable = 24;

const rules = ['top', 'bottom'].flatMap((side) => [side, `${side}-left`, `${side}-mid`, `${side}-right`]);
const borders = [...rules, 'left', 'left-mid', 'mid', 'mid-mid', 'right', 'right-mid'];
const chars = { ...Object.fromEntries(borders.map((border) => [border, ''])), middle: ' '.repeat(gap) };

/** Narrows the widest columns until all fit. Undefined where they cannot. */
function fit(natural: readonly number[], width: number): number[] | undefined {
  const room = width - gap * (natural.length - 1);
  for (let cap = Math.max(narrowest, Math.min(room, Math.max(...natural))); cap >= narrowest; cap--) {
    const widths = natural.map((wanted) => Math.min(wanted, cap));
    if (widths.reduce((sum, each) => sum + each, 0) <= room) return widths;
  }
  return undefined;
}

/** Each row as its first cell, with the others named below it. */
function asList({ headings, rows }: Grid, width: number, paint: Paint): string {
  const entries = rows.flatMap((row) => {
    const [first = '', ...rest] = row.flatMap(({ text }, i) =>
      plain(text) === '' ? [] : [`${headings[i]?.label}: ${plain(text)}`],
    );
    return [paint(wrap(first, width), 'strong'), indent(wrap(rest.join('; '), width - gap), gap)];
  });
  return entries.filter(Boolean).join('\n');
}

export function drawGrid(grid: Grid, width: number, paint: Paint): string {
  const labels = grid.headings.map(({ label }) => label);
  const natural = labels.map((label, i) =>
    grid.rows.reduce((widest, row) => Math.max(widest, widthOf(plain(row[i]?.text ?? []))), widthOf(label)),
  );
  const widths = fit(natural, width);
  const last = grid.headings.findLastIndex(({ optional }) => optional);
  const cramped = !widths || widths.some((given, i) => given < Math.min(natural[i] ?? 0, comfortable));
  if (cramped && last >= 0)
    return drawGrid(
      keepColumns(grid, (_, i) => i !== last),
      width,
      paint,
    );
  if (!widths) return asList(grid, width, paint);
  const table = new Table({
    chars,
    colAligns: grid.headings.map(({ numeric }) => (numeric ? 'right' : 'left')),
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
  });
  table.push(labels.map((label, i) => paint(wrap(label, widths[i] ?? width), 'faint')));
  for (const row of grid.rows)
    table.push(row.map(({ text, tone }, i) => paint(wrapPhrase(text, widths[i] ?? width), tone)));
  return table
    .toString()
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n');
}
