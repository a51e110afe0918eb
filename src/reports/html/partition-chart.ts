import type { TableReport } from '../../result/report.js';
import { counted, formatCount } from '../../wording.js';
import { type Markup, markup } from '../markup.js';
import { plain, value } from '../outline/phrase.js';
import { bar, folding, percentDrawn } from './blocks.js';

interface Partition {
  readonly name: string;
  readonly rows: number;
  /** Of the largest partition's rows. */
  readonly share: number;
}

/** Up to this many bars, each has room for its own label. */
const labelled = 14;
/** Up to this many, there is room for a gap between them. */
const spaced = 200;

function labelledBars(partitions: readonly Partition[]): Markup {
  const bars = partitions.map(
    ({ name, rows, share }) =>
      markup`<code>${name}</code><span class="number">${formatCount(rows)}</span>${bar(share)}`,
  );
  return markup`<div class="partitions">${bars}</div>`;
}

function timeline(partitions: readonly Partition[], most: number): Markup {
  const least = partitions.reduce((lowest, { rows }) => Math.min(lowest, rows), most);
  const range = `${least < most ? `${formatCount(least)} to ` : ''}${counted(most, 'row')}`;
  const summary = `${counted(partitions.length, 'partition')}, with ${range} each`;
  const width = partitions.length > spaced ? 1 : 0.8;
  const bars = partitions.map(({ name, rows, share }, i) => {
    const height = percentDrawn(share);
    const title = markup`<title>${name}: ${counted(rows, 'row')}</title>`;
    return markup`<rect x="${i}" y="${100 - height}" width="${width}" height="${height}">${title}</rect>`;
  });
  return markup`<svg class="timeline" role="img" aria-label="${summary}" viewBox="0 0 ${partitions.length} 100"
preserveAspectRatio="none">${bars}</svg>
<p class="axis faint"><code>${partitions[0]?.name}</code>${summary}<code>${partitions.at(-1)?.name}</code></p>`;
}

export function partitionChart({ partitionRows = [] }: TableReport): Markup | undefined {
  if (partitionRows.length === 0) return undefined;
  const most = partitionRows.reduce((highest, { rows }) => Math.max(highest, rows), 0);
  const partitions = partitionRows.map(({ value: name, rows }) => ({
    name: plain(value(name, 30)),
    rows,
    share: rows && rows / most,
  }));
  const chart = partitions.length <= labelled ? labelledBars(partitions) : timeline(partitions, most);
  return folding('Rows per partition', chart, true);
}
