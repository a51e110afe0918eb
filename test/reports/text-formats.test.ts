import fc from 'fast-check';
import stringWidth from 'string-width';
import { describe, expect, test } from 'vitest';
import { formatOfPath, formats } from '../../src/reports/formats.js';
import { renderReport } from '../../src/reports/render.js';
import { formatShare } from '../../src/result/figures.js';
import { awkwardTexts, check, column, customers, key, report, reportOf, schema, table, wideTable } from './examples.js';

const terminal = (result, options = {}) => renderReport(result, 'table', options);
const firstLine = async (result) => (await terminal(result)).split('\n')[0];

test.each([
  ['schema.txt', schema, 'table', 100],
  ['narrow.txt', report([customers]), 'table', 40],
  ['check.txt', check, 'table', 100],
  ['schema.md', schema, 'markdown'],
  ['check.xml', check, 'junit'],
  ['schema.xml', schema, 'junit'],
])('%s', async (name, result, format, width) => {
  await expect(await renderReport(result, format, { width })).toMatchFileSnapshot(`snapshots/${name}`);
});

test.each([
  ['out/Report.HTML', 'html'],
  ['a.b.json', 'json'],
  ['key.md', 'markdown'],
  ['junit.xml', 'junit'],
  ['/dev/stdout', undefined],
])('the format of %s is %s', (path, format) => expect(formatOfPath(path)).toBe(format));

test.each([
  [0, 10, '0%'],
  [1, 1e9, '<0.1%'],
  [1, 3, '33.3%'],
  [9996, 10000, '>99.9%'],
  [7, 7, '100%'],
])('%i of %i is %s', (part, whole, text) => expect(formatShare(part, whole)).toBe(text));

describe('the terminal', () => {
  test('opens with the verdict and its scope', async () => {
    expect(await firstLine(report([table('t')]))).toBe('The key of t is id, proven on all 1,000 rows.');
    expect(await firstLine(report([customers]))).toContain('proven on 7 of 1,096 partitions');
    const filtered = table('t', { scope: { ...customers.scope, where: 'a > 1\n  and b' } });
    expect(await firstLine(report([filtered]))).toMatch(/7 of 1,096 partitions .* where a > 1 and b/);
  });

  test('never calls an undecided candidate a key', async () => {
    const text = await terminal(report([table('t', { verdict: 'undecided' })]));
    expect(text).toContain('Unproven key  id');
    expect(text).not.toMatch(/ proven/);
  });

  test('gives no scope for a table that a stopped run never reached', async () => {
    const unreached = table('t', { verdict: 'undecided', key: null, rows: null, scope: { wholeTable: false } });
    expect(await firstLine(report([unreached]))).toBe('The key of t is undecided.');
  });

  test('lines up wide characters', async () => {
    const columns = ['id', '客户编号', 'café', 'ｆｕｌｌ'].map((name) => column(name));
    const lines = (await terminal(report([table('t', { columns })])))
      .split('\n')
      .filter((line) => /integer/.test(line));
    expect(lines).toHaveLength(4);
    expect(new Set(lines.map((line) => stringWidth(line))).size).toBe(1);
  });

  test.each([24, 40, 60, 80])('fits %i columns, except for SQL, which stays whole', async (width) => {
    const { sql } = schema.tables[1].key;
    const lines = (await terminal(schema, { width })).split('\n');
    expect(lines.filter((line) => stringWidth(line) > width)).toEqual([sql]);
  });

  test('keeps the tabs and line ends of SQL runnable', async () => {
    const claimed = table('t', { key: key(['id'], { sql: 'select 1\r\n\tfrom t' }) });
    expect(await terminal(report([claimed], { command: 'check' }))).toContain('select 1\n\tfrom t');
  });

  test('uses colour only when asked, and colour moves nothing', async () => {
    const [plain, colored] = [
      await terminal(schema, { width: 70 }),
      await terminal(schema, { width: 70, color: true }),
    ];
    expect(plain).not.toContain('\x1b');
    expect(colored).toContain('\x1b[31m');
    expect(colored.replace(/\p{Cc}\[\d+m/gu, '')).toBe(plain);
  });

  test('lists all of 600 columns', async () => {
    expect((await terminal(report([wideTable]), { width: 80 })).match(/column_\d+/g)).toHaveLength(600);
  });

  test('says so when nothing drifted', async () => {
    expect(await terminal(report([table('t')], { drift: [] }))).toContain('Nothing drifted');
  });
});

test("repeats that the spec's dedupe removes are told, and fail no test case", async () => {
  const mended = table('t', { verdict: 'broken-key', key: key(['id'], { duplicateRows: 2, mended: true }) });
  const xml = await renderReport(report([mended], { command: 'check' }), 'junit');
  expect(xml).toContain('failures="0"');
  expect(xml).toContain('id is a key of t only after dedupe, checked on all 1,000 rows: 2 duplicate rows.');
});

describe.each(formats)('%s', (format) => {
  test('writes nothing that a terminal would act on', async () => {
    const check = async (text) => {
      const output = await renderReport(reportOf(text), format, { width: 60 });
      expect(output.replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\u202a-\u202e]/u);
    };
    const examples = awkwardTexts.map((text) => [text]);
    await fc.assert(fc.asyncProperty(fc.string({ unit: 'binary' }), check), { seed: 6, numRuns: 25, examples });
  });

  test('renders a run that read no table', async () => {
    const output = await renderReport(report([], { stoppedBy: 'interrupt' }), format);
    expect(output).toContain('interrupt');
  });
});

test.each(awkwardTexts)('JSON gives back %j', async (text) => {
  expect(JSON.parse(await renderReport(reportOf(text), 'json'))).toEqual(reportOf(text));
});
