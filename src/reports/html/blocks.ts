import { type Markup, markup } from '../markup.js';
import type { Block, Cell, Fact, Grid, Heading, Tone } from '../outline/block.js';
import type { Phrase } from '../outline/phrase.js';

/** The id of each table's section, by the table's name. */
export type Anchors = ReadonlyMap<string, string>;

export function phraseHtml(phrase: Phrase, anchors?: Anchors): Markup {
  return markup`${phrase.map(({ kind, text, table }) => {
    if (kind === 'words') return text;
    const id = table === undefined ? undefined : anchors?.get(table);
    return id ? markup`<a href="#${id}"><code>${text}</code></a>` : markup`<code>${text}</code>`;
  })}`;
}

export const badge = (tone: Tone, label: string | Markup): Markup =>
  markup`<span class="badge ${tone}">${label}</span>`;

/** A share above zero always shows, however small. */
export const percentDrawn = (share: number): number => (share > 0 ? Math.max(2, Math.round(100 * share)) : 0);

export function bar(share: number): Markup {
  return markup`<span class="bar" aria-hidden="true"><i style="width:${percentDrawn(share)}%"></i></span>`;
}

const alignment = (heading: Heading | undefined): Markup | undefined =>
  heading?.numeric ? markup` class="number"` : undefined;

function cellHtml({ text, tone, share }: Cell, heading: Heading | undefined, anchors: Anchors): Markup {
  const content = phraseHtml(text, anchors);
  const shown = tone && content.source !== '' ? badge(tone, content) : content;
  return markup`<td${alignment(heading)}>${shown}${share !== undefined && bar(share)}</td>`;
}

export function gridHtml({ title, headings, rows, footnote }: Grid, anchors: Anchors): Markup {
  const head = headings.map((heading) => markup`<th scope="col"${alignment(heading)}>${heading.label}</th>`);
  const body = rows.map((row) => markup`<tr>${row.map((cell, i) => cellHtml(cell, headings[i], anchors))}</tr>\n`);
  return markup`<div class="scroll"><table aria-label="${title}"><thead><tr>${head}</tr></thead><tbody>
${body}</tbody></table></div>${footnote && markup`<p class="faint">${footnote}</p>`}`;
}

function factHtml({ label, lines }: Fact, anchors: Anchors): Markup {
  return markup`<dt>${label}</dt>${lines.map((line) => markup`<dd>${phraseHtml(line, anchors)}</dd>`)}\n`;
}

export function folding(title: string, body: Markup, open: boolean): Markup {
  return markup`<details${open && ' open'}><summary>${title}</summary>${body}</details>\n`;
}

export function blockHtml(block: Block, anchors: Anchors): Markup {
  switch (block.kind) {
    case 'facts':
      return markup`<dl>${block.facts.map((each) => factHtml(each, anchors))}</dl>\n`;
    case 'grid':
      return folding(block.title, gridHtml(block, anchors), true);
    case 'sql':
      return folding(block.title, markup`<pre><code>${block.sql}</code></pre>`, block.wanted);
  }
}
