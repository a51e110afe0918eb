import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { printable } from '../../src/printable.js';
import { renderReport } from '../../src/reports/render.js';
import { awkwardTexts, link, report, reportOf, table } from './examples.js';

const parser = new MarkdownIt({ html: true, linkify: true });
// GitHub links only what starts with a scheme or www, or holds an @.
parser.linkify.set({ fuzzyLink: false });

async function parse(text) {
  const tokens = parser.parse(await renderReport(reportOf(text), 'markdown'), {});
  const inlines = tokens.flatMap((token) => token.children ?? []);
  const isTextLike = ({ type, content }) => ['text', 'code_inline'].includes(type) || content === '<wbr>';
  const textOf = (token) => token.children.map((child) => (child.type === 'html_inline' ? '' : child.content)).join('');
  return {
    structure: [...tokens, ...inlines.filter((token) => !isTextLike(token))].map((token) => token.type),
    lines: tokens.filter((token) => token.type === 'inline').map(textOf),
    mermaid: tokens.find((token) => token.info === 'mermaid').content,
  };
}

test('a name or a value changes no structure, and reads as it was written', async () => {
  const ordinary = await parse('word');
  const pieces = fc.constantFrom(...'`|\\*_[]()<>!#-+=~&;:.@1a ', '\n', 'http://', '```');
  const texts = fc.string({ unit: pieces, maxLength: 8 }).filter((text) => text.trim() === text && text !== '');
  const staysText = async (text) => {
    const { structure, lines } = await parse(text);
    if (!text.includes('\n')) expect(structure).toEqual(ordinary.structure);
    const shown = printable(text).toWellFormed();
    expect(lines.map((line) => line.toWellFormed())).toContain(`Notes: ${shown}`);
    expect(lines.map((line) => line.toWellFormed())).toContain(`${shown}2(${shown})`);
  };
  await fc.assert(fc.asyncProperty(texts, staysText), {
    seed: 6,
    numRuns: 100,
    examples: awkwardTexts.map((text) => [text]),
  });
});

test.each(awkwardTexts)('Mermaid gets %j as character codes inside quotes', async (text) => {
  const unquoted = (source) => source.replace(/"(?:[\w ,.()]|#\d+;)*"/g, '""').replace(/^ {4}\w+/gm, '');
  const { mermaid } = await parse(text);
  expect(unquoted(mermaid)).toBe(unquoted((await parse('a b')).mermaid));
  expect(mermaid).not.toMatch(/direction\s/);
  expect(mermaid.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code))).toContain(`"${printable(text)}2"`);
});

test('a diagram that Mermaid would refuse is left out, with a pointer', async () => {
  const tables = Array.from({ length: 900 }, (_, i) => table(`table_${i}`, { foreignKeys: [link(['a'], 'table_0')] }));
  const text = await renderReport(report(tables), 'markdown');
  expect(text).not.toContain('```mermaid');
  expect(text).toContain('The HTML report draws them.');
});
