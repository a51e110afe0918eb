import type { TableReport } from '../../result/report.js';
import { counted, formatCount } from '../../wording.js';
import { type Markup, markup } from '../markup.js';
import { plain, value } from '../outline/phrase.js';
import { folding } from './blocks.js';

/** Up to this many bars, each has room for its own label. */
const labelled = 14;

export function partitionChart({ partitionRows = [] }: TableReport): Markup | undefined {
  if (partitionRows.length === 0) return undefined;
  const parts = partitionRows.map((part) => ({ name: plain(value(part.value, 30)), rows: part.rows }));
  const most = parts.reduce((highest, { rows }) => Math.max(highest, rows), 0);
  const least = parts.reduce((lowest, { rows }) => Math.min(lowest, rows), most);
  const percent = (rows: number): number => (rows === 0 ? 0 : Math.max(1, Math.round((100 * rows) / most)));
  const summary = `${counted(parts.length, 'partition')}, with ${least < most ? `${formatCount(least)} to ` : ''}${counted(most, 'row')} each.`;
  const chart =
    parts.length <= labelled
      ? markup`<div class="partitions">${parts.map(
          ({ name, rows }) =>
            markup`<code>${name}</code><span class="number">${formatCount(rows)}</span><span class="bar" aria-hidden="true"><i style="width:${percent(rows)}%"></i></span>`,
        )}</div>`
      : markup`<svg class="timeline" role="img" aria-label="${summary}" viewBox="0 0 ${parts.length} 100" preserveAspectRatio="none">${parts.map(
          ({ name, rows }, i) =>
            markup`<rect x="${i}" y="${100 - percent(rows)}" width="${parts.length > 200 ? 1 : 0.8}" height="${percent(rows)}"><title>${name}: ${counted(rows, 'row')}</title></rect>`,
        )}</svg><p class="axis faint"><code>${parts[0]?.name}</code><span>${summary}</span><code>${parts.at(-1)?.name}</code></p>`;
  return folding('Rows per partition', chart, true);
}
