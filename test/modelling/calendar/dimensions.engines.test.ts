import { expect, test } from 'vitest';
import { dateDimension, loadCalendar, timeDimension } from '../../../src/modelling/calendar/index.js';
import { describeEngines } from '../../support/engines.js';

const dayLength = 86_400_000;
const keysOf = (...keys) => keys.map((key) => `select cast(${key} as int) as date_key`);

/** The plain calendar columns of a day, worked out apart from the SQL. */
function reference(isoDate) {
  const date = new Date(isoDate);
  const weekday = date.getUTCDay() || 7;
  const thursday = new Date(date.getTime() + (4 - weekday) * dayLength);
  const newYear = new Date(`${thursday.toISOString().slice(0, 4)}-01-01`);
  const named = (options) => date.toLocaleString('en', { ...options, timeZone: 'UTC' });
  return [
    Number(isoDate.replaceAll('-', '')),
    isoDate,
    date.getUTCFullYear(),
    Math.ceil((date.getUTCMonth() + 1) / 3),
    date.getUTCMonth() + 1,
    named({ month: 'long' }),
    date.getUTCDate(),
    thursday.getUTCFullYear(),
    Math.floor((thursday - newYear) / dayLength / 7) + 1,
    weekday,
    named({ weekday: 'long' }),
    weekday >= 6,
  ].map(String);
}

function daysOfYears(first, last) {
  const start = Date.UTC(first, 0, 1);
  const length = (Date.UTC(last + 1, 0, 1) - start) / dayLength;
  return Array.from({ length }, (_, index) => new Date(start + index * dayLength).toISOString().slice(0, 10));
}

describeEngines('the calendar', (sandbox) => {
  async function dates(calendar, keyQueries) {
    const rows = await sandbox.run(dateDimension(sandbox.dialect, calendar, keyQueries).select);
    return rows.toSorted((a, b) => a[0] - b[0]);
  }
  const holidayColumns = (rows) => Object.fromEntries(rows.map((row) => [row[0], row.slice(-3)]));

  test('holds ordinary years whole, fills short gaps and keeps sentinels single', async () => {
    const keys = keysOf(20210103, 20210103, 20180630, null, 19700101, 10101, 19000101, 20991231, 99991231);
    const rows = await dates(await loadCalendar(), keys);
    const expected = [
      ...['0001-01-01', '1900-01-01', ...daysOfYears(1970, 1970), ...daysOfYears(2018, 2021)],
      ...['2099-12-31', '9999-12-31'],
    ];
    expect(rows).toEqual(expected.map((day) => [...reference(day), null, null, null]));
  });

  test("knows China's make-up working days, and admits the years that it does not know", async () => {
    const rows = await dates(await loadCalendar({ country: 'CN' }), keysOf(20210101, 20600101));
    expect(rows).toHaveLength(365 + 366);
    expect(holidayColumns(rows)).toMatchObject({
      20210101: ['true', "New Year's Day", 'false'],
      20210207: ['false', null, 'true'],
      20210308: ['false', null, 'true'],
      20210313: ['false', null, 'false'],
      20600101: [null, null, null],
    });
    expect(rows.filter((row) => row.at(-1) === 'true')).toHaveLength(250);
  });

  test("takes a century of a country's holidays, and its weekend", async () => {
    expect(holidayColumns(await dates(await loadCalendar({ country: 'SA' }), keysOf(20210101)))).toMatchObject({
      20210108: ['false', null, 'false'],
      20210110: ['false', null, 'true'],
      20210923: ['true', 'National Day', 'false'],
    });
  });

  test("keeps a holiday's name as text", async () => {
    const name = "it's 元旦 \\ -- ;\n  two lines";
    const days = [{ kind: 'holiday', dateKey: 20210104, name }];
    const calendar = { ...(await loadCalendar()), days, knownSpans: [{ first: 2021, last: 2021 }] };
    expect(holidayColumns(await dates(calendar, keysOf(20210101)))[20210104]).toEqual(['true', name, 'false']);
  });

  test('is empty where no date is in use', async () => {
    expect(await dates(await loadCalendar(), [])).toEqual([]);
  });

  test('has each second of the day once', async () => {
    const { select } = timeDimension(sandbox.dialect);
    const rows = await sandbox.run(select);
    expect(new Set(rows.map(([key]) => key)).size).toBe(86_400);
    expect(rows).toHaveLength(86_400);
    expect(Object.fromEntries(rows.map(([key, ...rest]) => [key, rest.join()]))).toMatchObject({
      0: '00:00:00,0,0,0,0,night',
      55959: '05:59:59,5,59,59,21599,night',
      60000: '06:00:00,6,0,0,21600,morning',
      120101: '12:01:01,12,1,1,43261,afternoon',
      235959: '23:59:59,23,59,59,86399,evening',
    });
  });
});
