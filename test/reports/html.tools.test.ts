import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { printable } from '../../src/printable.js';
import { renderReport } from '../../src/reports/render.js';
import { scratchFolder } from '../support/cli.js';
import { launchChromium } from './chromium.js';
import { awkwardTexts, check, key, link, report, reportOf, schema, table, wideTable } from './examples.js';

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

/** Opens the report from a file. The test fails on any console message, page error or request. */
async function open(result, options = {}) {
  const path = join(scratchFolder(), 'report.html');
  writeFileSync(path, await renderReport(result, 'html'));
  const url = pathToFileURL(path).href;
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const complaints = [];
  page.on('console', (message) => complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('request', (request) => request.url() === url || complaints.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(complaints).toEqual([]);
  });
  await page.goto(url);
  return page;
}

const shownTables = (page) => page.locator('section.table:visible h2').allTextContents();
const background = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

/** A snowflake of 60 tables, with a cycle, a self-reference and two links between one pair. */
const sixty = report(
  Array.from({ length: 60 }, (_, i) =>
    table(`table_${i}`, {
      key: key(i % 4 === 0 ? ['id', 'valid_from'] : ['id']),
      foreignKeys: [
        link(['a'], `table_${Math.floor(i / 4)}`, { orphanRows: i % 13 === 5 ? 1234 : 0 }),
        ...(i % 5 === 0 ? [link(['b'], `table_${((i * 7) % 11) + 1}`)] : []),
      ],
    }),
  ),
);

test('opens with what needs attention, which leads to the table', async () => {
  const page = await open(schema);
  expect(await page.locator('h2').first().textContent()).toBe('Needs attention');
  await page.locator('#attention li', { hasText: 'broken key' }).getByRole('link').click();
  const text = await page.locator(':target').innerText();
  for (const part of ['is broken', 'Worst duplicates', '1007', 'group by order_id', '99998'])
    expect(text).toContain(part);
});

test('shows 600 columns and 1,096 partitions', async () => {
  const partitionRows = Array.from({ length: 1096 }, (_, i) => ({ value: `p${i}`, rows: i }));
  const page = await open(report([{ ...wideTable, partitionRows }]));
  const rows = page.locator('table[aria-label="Columns"] tbody tr:visible');
  expect(await rows.count()).toBe(600);
  expect(await rows.nth(500).locator('.bar i').first().getAttribute('style')).toBe('width:50%');
  expect(await page.locator('.timeline rect').count()).toBe(1096);
  await page.fill('#search', 'column_59');
  expect(await rows.count()).toBe(11);
});

test('draws 60 tables legibly, with no box or arrow over another box', async () => {
  const page = await open(sixty);
  const drawn = await page.evaluate(() => {
    const inside = ({ x, y }, box) => x > box.left + 1 && x < box.right - 1 && y > box.top + 1 && y < box.bottom - 1;
    const entities = [...document.querySelectorAll('.entity')];
    const boxes = entities.map((entity) => entity.querySelector('rect').getBoundingClientRect());
    const corners = boxes.flatMap((box) => [box, { x: box.right, y: box.bottom }]);
    const along = [...document.querySelectorAll('.link > path')].flatMap((path) =>
      Array.from({ length: 60 }, (_, i) =>
        path.getPointAtLength((path.getTotalLength() * i) / 60).matrixTransform(path.getScreenCTM()),
      ),
    );
    return {
      boxes: boxes.length,
      covered: [...corners, ...along].filter((point) => boxes.some((box) => inside(point, box))).length,
      spilling: entities.filter((entity, i) => entity.getBoundingClientRect().width > boxes[i].width + 2).length,
      fontSize: 13 * document.querySelector('#diagram').getScreenCTM().a,
    };
  });
  expect(drawn).toMatchObject({ boxes: 60, covered: 0, spilling: 0 });
  expect(drawn.fontSize).toBeGreaterThan(9);
  expect(await page.locator('.link text', { hasText: '1,234 orphans' }).count()).toBe(5);
});

test('the diagram picks out the links of a table, and zooms', async () => {
  const page = await open(sixty);
  await page.locator('.entity[data-id=t60]').focus();
  expect((await page.locator('.entity.near .name').allTextContents()).sort()).toEqual(['table_14', 'table_59']);
  const width = async () => (await page.locator('#diagram').boundingBox()).width;
  const before = await width();
  await page.getByLabel('Zoom in').click();
  expect(await width()).toBeCloseTo(1.25 * before, 0);
});

test('is searched and walked by keyboard', async () => {
  const page = await open(schema);
  await page.keyboard.press('/');
  await page.keyboard.type('EMAIL');
  expect(await shownTables(page)).toEqual(['customers']);
  expect(await page.getByRole('status').textContent()).toBe('1 of 7 tables');
  for (const name of ['Enter', 'Tab', 'Enter']) await page.keyboard.press(name);
  expect(await page.locator('#t1 pre').isVisible()).toBe(true);
  await page.keyboard.press('Escape');
  expect(await shownTables(page)).toHaveLength(7);
});

test("follows the system's theme until it is switched, and prints light and unfolded", async () => {
  const light = await background(await open(schema));
  const page = await open(schema, { colorScheme: 'dark' });
  expect(await background(page)).not.toBe(light);
  await page.emulateMedia({ media: 'print' });
  expect(await page.evaluate(() => getComputedStyle(document.body).colorScheme)).toBe('light');
  await page.evaluate(() => dispatchEvent(new Event('beforeprint')));
  expect(await page.locator('details:not([open])').count()).toBe(0);
  await page.emulateMedia({ media: 'screen' });
  await page.click('#theme');
  expect(await background(page)).toBe(light);
});

test('reads without scripts, and on a phone', async () => {
  const page = await open(schema, { javaScriptEnabled: false, viewport: { width: 380, height: 700 } });
  expect(await shownTables(page)).toHaveLength(7);
  expect(await page.locator('#search').isVisible()).toBe(false);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(380);
});

describe('names and values stay text', () => {
  const tags = (page) => page.evaluate(() => [...new Set([...document.querySelectorAll('*')].map((e) => e.tagName))]);
  const legal = (text) => printable(text).replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd');

  async function parseXml(page, result) {
    const read = (xml) => {
      const parsed = new DOMParser().parseFromString(xml, 'application/xml');
      const all = (name) => [...parsed.querySelectorAll(name)];
      const names = all('testsuite').map((suite) => suite.getAttribute('name'));
      return { faults: all('parsererror').length, names, failures: all('failure').length };
    };
    return page.evaluate(read, await renderReport(result, 'junit'));
  }

  test.each(awkwardTexts)('in HTML and JUnit XML: %j', async (text) => {
    const page = await open(reportOf(text));
    expect(await tags(page)).toEqual(await tags(await open(reportOf('word'))));
    expect((await shownTables(page))[0]).toBe(legal(text));
    expect(await page.title()).toBe('Key profile of 2 tables');
    const { faults, names } = await parseXml(page, reportOf(text));
    expect([faults, names[0]]).toEqual([0, legal(text)]);
  });

  test('in the JUnit XML of a check', async () => {
    expect(await parseXml(await open(check), check)).toEqual({
      faults: 0,
      names: ['orders', 'customers'],
      failures: 2,
    });
  });
});
