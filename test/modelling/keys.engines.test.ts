import { expect, test } from 'vitest';
import { parseColumnType } from '../../src/dialects/column-type.js';
import { modellingDialects } from '../../src/dialects/modelling/index.js';
import { hashParts, keyText } from '../../src/modelling/sql/key-text.js';
import { historyText, readTime } from '../../src/modelling/sql/times.js';
import { describeEngines } from '../support/engines.js';
import { keyOf } from './support.js';

const zoneSettings = {
  duckdb: (zone) => `set TimeZone = '${zone}'`,
  trino: (zone) => `set time zone '${zone}'`,
  spark: (zone) => `set spark.sql.session.timeZone=${zone}`,
  hive: (zone) => `set hive.local.time.zone=${zone}`,
};

const ownTypes = {
  duckdb: { instant: 'timestamp with time zone', binary: 'blob' },
  trino: { timestamp: 'timestamp(6)', instant: 'timestamp(3) with time zone', binary: 'varbinary' },
  spark: { varchar: 'string', instant: 'timestamp' },
  hive: { varchar: 'string', instant: 'timestamp with local time zone' },
};

// Type, value, its text in the recipe.
const parts = [
  ['bigint', '-9007199254740995', '-9007199254740995'],
  ['decimal(12,3)', '4200.000', '4200'],
  ['decimal(12,3)', '0.000', '0'],
  ['decimal(3,3)', '-0.250', '-0.25'],
  ['decimal(30,12)', '0.000000000300', '0.0000000003'],
  ['decimal(38,10)', '1234567890123456789012345678.0123456789', '1234567890123456789012345678.0123456789'],
  ['decimal(9,0)', '500', '500'],
  ['double', '9007199254740991', '9007199254740991'],
  ['double', '-0.0', '0'],
  ['varchar', ' 茶 é🙂 ', ' 茶 é🙂 '],
  ['varchar', '', ''],
  ['varchar', null, null],
  ['boolean', 'false', 'false'],
  ['boolean', null, null],
  ['binary', 'Az', '417a'],
  ['date', '0999-03-04', '0999-03-04'],
  // No clock in Shanghai showed this time.
  ['timestamp', '1988-04-17 02:30:00', '1988-04-17 02:30:00'],
  ['timestamp', '2024-02-29 10:00:10.120', '2024-02-29 10:00:10.12'],
  ['timestamp', '2024-02-29 00:00:00.000009', '2024-02-29 00:00:00.000009'],
  ['instant', '2024-03-01 05:00:00+08:00', '2024-02-29 21:00:00'],
];

// Type, value, format, the date or timestamp that it means.
const times = [
  ['integer', '20240229', undefined, '2024-02-29'],
  ['bigint', '20240229080910', undefined, '2024-02-29 08:09:10'],
  ['varchar', '20240229', undefined, '2024-02-29'],
  ['varchar', '2024/2/9', undefined, '2024-02-09'],
  ['varchar', '2024-02-29T08:09', undefined, '2024-02-29 08:09:00'],
  ['varchar', '2024-02-29 8:09:10.500', undefined, '2024-02-29 08:09:10.5'],
  ['varchar', '2024-02-29 23:59:59.9999999', undefined, '2024-02-29 23:59:59.9999999'],
  ['varchar', '2024-02-29T08:09:10Z', undefined, '2024-02-29 08:09:10'],
  ['varchar', '2024-02-29 03:00:00 +0800', undefined, '2024-02-28 19:00:00'],
  ['varchar', '2024-02-29 03:00:00.10-05', undefined, '2024-02-29 08:00:00.1'],
  ['varchar', '03/04/2024', 'dd/MM/yyyy', '2024-04-03'],
  ['varchar', '3/4/24 12:05 AM', 'M/d/yy h:mm a', '2024-03-04 00:05:00'],
  ['varchar', '9 Sep 1999', 'd MMM yyyy', '1999-09-09'],
  ['integer', '2024022908', 'yyyyMMddHH', '2024-02-29 08:00:00'],
  ['varchar', '2024-02', 'yyyy-MM', '2024-02-01'],
  ['bigint', '1709164800', 'epoch_seconds', '2024-02-29 00:00:00'],
  ['varchar', '1709164800050', 'epoch_millis', '2024-02-29 00:00:00.05'],
];

const notTimes = [
  ['varchar', '03/04/2024'],
  ['varchar', '2023-02-29'],
  ['varchar', '2024-02-29 25:00:00'],
  ['varchar', '2024-02-29 soon'],
  ['integer', '20241301'],
  ['bigint', '20240229086100'],
  ['integer', '1709164800'],
  ['varchar', '31/02/2024', 'dd/MM/yyyy'],
  ['bigint', '1709164800050', 'epoch_seconds'],
];

describeEngines('the key recipe', (sandbox) => {
  const dialect = modellingDialects[sandbox.engine]({});

  function constant(typeName, text) {
    const type = ownTypes[sandbox.engine][typeName] ?? typeName;
    return { sql: `cast(${text === null ? 'null' : dialect.string(text)} as ${type})`, type: parseColumnType(type) };
  }

  async function evaluate(zone, expressions) {
    const [row] = await sandbox.run(
      zoneSettings[sandbox.engine](zone),
      ...dialect.settings,
      `select ${expressions.join(', ')}`,
    );
    return row;
  }

  for (const zone of ['UTC', 'Asia/Shanghai']) {
    test(`gives each type its text in ${zone}`, async () => {
      const texts = parts.map(([type, value]) => keyText(dialect, constant(type, value)));
      const keys = [hashParts(dialect, [texts[0]]), hashParts(dialect, texts.slice(9, 12))];

      expect(await evaluate(zone, [...texts, ...keys])).toEqual([
        ...parts.map(([, , text]) => text),
        'c725e988f49e71fee9392f066509536f4048cc94',
        '581c5c08ac4ebec6c67efda791340defacab9b9c',
      ]);
    });

    test(`reads a history value as the time that it means in ${zone}`, async () => {
      const texts = times.map(([type, text, format]) => {
        const value = constant(type, text);
        return historyText(dialect, value, readTime(dialect, value, format), format);
      });

      expect(await evaluate(zone, texts)).toEqual(times.map((entry) => entry[3]));
    });
  }

  test('reads no time from what is none, and has no text for a fractional float', async () => {
    const unread = notTimes.map(([type, text, format]) =>
      dialect.text(readTime(dialect, constant(type, text), format)),
    );
    const floats = ['0.5', '9007199254740992', 'NaN'].map((text) => keyText(dialect, constant('double', text)));

    expect(await evaluate('UTC', [...unread, ...floats])).toEqual([...unread, ...floats].map(() => null));
  });

  test.skipIf(sandbox.engine === 'duckdb')('hashes CHAR without its padding', async () => {
    const padded = { sql: "cast('a b' as char(6))", type: parseColumnType('char(6)') };

    expect(await evaluate('UTC', [hashParts(dialect, [keyText(dialect, padded)])])).toEqual([keyOf('a b')]);
  });
});
