import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadCalendar } from '../../../src/modelling/calendar/index.js';
import { root, scratchFolder } from '../../support/cli.js';

const keysBetween = ({ days }, first, last) => days.map((day) => day.dateKey).filter((k) => k >= first && k <= last);

function fromFile(content, settings = {}) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'days.csv'), content);
  return loadCalendar({ ...settings, file: 'days.csv' }, folder);
}

describe("a country's holidays", () => {
  test('include substitute days, and each day of a long holiday', async () => {
    expect(keysBetween(await loadCalendar({ country: 'us' }), 20211220, 20220102)).toEqual([
      20211224, 20211225, 20211231, 20220101,
    ]);
    expect(keysBetween(await loadCalendar({ country: 'AE' }), 20210501, 20210531)).toEqual([
      20210513, 20210514, 20210515,
    ]);
  });

  test('follow the region, and leave out afternoons', async () => {
    expect(keysBetween(await loadCalendar({ country: 'DE' }), 20210102, 20210131)).toEqual([]);
    expect(keysBetween(await loadCalendar({ country: 'DE-BY' }), 20210102, 20210131)).toEqual([20210106]);
    expect(keysBetween(await loadCalendar({ country: 'IS' }), 20211220, 20211231)).toEqual([20211225, 20211226]);
  });

  test('come with a note only where years are missing', async () => {
    expect((await loadCalendar({ country: 'CN' })).notes.join()).toMatch(/known for 2004 to 20\d\d\./);
    expect((await loadCalendar({ country: 'GB' })).notes).toEqual([]);
  });

  test('are the same in any time zone', () => {
    const script = `import { loadCalendar } from './dist/modelling/calendar/index.js';
      for (const country of ['US', 'AE', 'RU', 'BR']) console.log(JSON.stringify(await loadCalendar({ country })));`;
    const under = (TZ) =>
      execFileSync(process.execPath, ['--input-type=module', '--eval', script], {
        cwd: root,
        env: { ...process.env, TZ },
        encoding: 'utf8',
      }).split('},{');
    const expected = under('UTC');
    for (const zone of ['America/Sao_Paulo', 'Pacific/Kiritimati']) {
      expect(under(zone)).toEqual(expected);
    }
  });

  test.each([
    ['Germany', /Write DE for it/],
    ['XX', /two-letter ISO code/],
    ['DE-ZZ', /DE-BY/],
  ])('are refused for %s', (country, message) => expect(loadCalendar({ country })).rejects.toThrow(message));
});

describe('a calendar file', () => {
  const plain = 'date,name,kind\n2021-01-01,元旦,holiday\n2021-02-07,,workday\n';

  test.each([
    ['plain', plain],
    [
      'with a BOM, semicolons and blank lines',
      `\uFEFF${plain.replaceAll(',', ';').replaceAll('\n', '\r\n')}\r\n;;\r\n`,
    ],
    ['as UTF-16 with tabs', Buffer.from(`\uFEFF${plain.replaceAll(',', '\t')}`, 'utf16le')],
    ['in Chinese', '日期,名称,类型\n2021/1/1,元旦,休\n2021/2/7,,补班\n'],
    ['with date keys and loose headings', 'Holiday Name, Date , Type\n元旦,20210101,\n,20210207,Working day\n'],
    ['with a flag', 'name,date,isOffDay\n元旦,2021-01-01,true\n,2021-02-07,false\n'],
    ['with two flags', 'day,name,is_holiday,is_workday\n2021-01-01,元旦,1,0\n2021-01-09,,0,0\n2021-02-07,,0,1\n'],
  ])('reads the same %s', async (_, content) => {
    expect(await fromFile(content)).toMatchObject({
      days: [
        { kind: 'holiday', dateKey: 20210101, name: '元旦' },
        { kind: 'working-day', dateKey: 20210207 },
      ],
      knownSpans: [{ first: 2021, last: 2021 }],
    });
  });

  test('does not make a weekend day a working day by saying that it is no holiday', async () => {
    const { days } = await fromFile('date,is_holiday\n2021-01-01,true\n2021-01-02,false\n');
    expect(days).toEqual([{ kind: 'holiday', dateKey: 20210101 }]);
  });

  test('knows only the years that it lists', async () => {
    const { knownSpans } = await fromFile('date\n2020-05-01\n2022-12-31\n2023-01-01\n2024-01-01\n');
    expect(knownSpans).toEqual([
      { first: 2020, last: 2020 },
      { first: 2023, last: 2024 },
    ]);
  });

  test('overrules the country, and the spec overrules its weekend', async () => {
    const calendar = await fromFile('date,kind\n2021-07-05,workday\n', { country: 'US', weekend: ['sunday'] });
    expect(calendar.days.find(({ dateKey }) => dateKey === 20210705).kind).toBe('working-day');
    expect(calendar.weekend).toEqual([7]);
  });

  test.each([
    ['date\n2021-01-01\n2021-02-30\n', /"2021-02-30" in its column date is not a date/],
    ['date,kind\n2021-01-01,maybe\n', /"maybe" in its column kind/],
    ['date,kind\n2021-01-01,holiday\n2021-01-01,workday\n', /both a holiday and a working day/],
    ['date,open\n2021-01-01,0\n2021-02-07,1\n', /what its column open means/],
    ['first,last\n2021-02-11,2021-02-17\n', /dates in both first and last/],
    ['name\nNew Year\n', /no column holds dates/],
    ['date,name\n', /lists no days/],
  ])('is refused with its cause: %j', (content, message) => expect(fromFile(content)).rejects.toThrow(message));
});
