import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { manyRows, read } from './support.js';

const column = (values, options = {}) =>
  read(`row\tvalue\n${values.map((value) => `r\t${value}\n`).join('')}`, options);

test.each([
  [['7', '-12', '0'], 'bigint'],
  [['9223372036854775807', '1'], 'bigint'],
  [['12345678901234567890', '12345678901234567891'], 'hugeint'],
  [['1.5', '2.25', '3'], 'decimal(18,2)', ['1.50', '2.25', '3.00']],
  [
    ['12345678901234567890', '12345678901234567891', '0.5'],
    'decimal(38,1)',
    ['12345678901234567890.0', '12345678901234567891.0', '0.5'],
  ],
  [['1e-05', '1.25E+03'], 'decimal(18,5)', ['0.00001', '1250.00000']],
  [['1,50', '-20,5'], 'decimal(18,2)', ['1.50', '-20.50']],
  [['1,234.50', '7'], 'decimal(18,2)', ['1234.50', '7.00']],
  [['1.234,50', '7'], 'decimal(18,2)', ['1234.50', '7.00']],
  [['1\u00a0234,5'], 'decimal(18,1)', ['1234.5']],
  [['(1,234.50)', '7.25-', '−3', '4'], 'decimal(18,2)', ['-1234.50', '-7.25', '-3.00', '4.00']],
  [['2021-01-31'], 'date'],
  [['2021/01/31', '2021/2/1'], 'date', ['2021-01-31', '2021-02-01']],
  [['2021年1月31日'], 'date', ['2021-01-31']],
  [['31/01/2021', '01/02/2021'], 'date', ['2021-01-31', '2021-02-01']],
  [['1/31/2021', '1/2/2021'], 'date', ['2021-01-31', '2021-01-02']],
  [['31-JAN-2021'], 'date', ['2021-01-31']],
  [['January 31, 2021'], 'date', ['2021-01-31']],
  [['2021-01-01 08:00:00', '2021-01-01 08:00:00.5', '2021-01-01 08:00:00.000001'], 'timestamp'],
  [['2021-01-01T08:00:00.1230000', '2021-01-02'], 'timestamp', ['2021-01-01 08:00:00.123', '2021-01-02 00:00:00']],
  [['1/31/2021 1:05 PM', '2/1/2021 0:00'], 'timestamp', ['2021-01-31 13:05:00', '2021-02-01 00:00:00']],
  [
    ['2021-01-01T08:00:00Z', '2021-01-01T08:00:00+08:00'],
    'timestamp with time zone',
    ['2021-01-01 08:00:00+00', '2021-01-01 00:00:00+00'],
  ],
  [['TRUE', 'FALSE'], 'boolean', ['true', 'false']],
])('%j is %s', async (values, type, typed = values) => {
  const { types, rows, written, table, query } = await column(values);
  expect(types[1]).toBe(type);
  expect(rows.map((row) => row[1])).toEqual(typed);
  expect(written.map((row) => row[1])).toEqual(values);
  const again = table.columns[1].fromWritten?.('value') ?? `cast(value as ${type})`;
  expect((await query(`select ${again} from ${table.writtenRelation}`)).flat()).toEqual(typed);
});

test.each([
  [['007', '7']],
  [['01', '02']],
  [['7', '7.0']],
  [['1.1', '1.10']],
  [['1e+3', '1000']],
  [['0.0', '-0.0']],
  [['0', '-0']],
  [['+7', '8']],
  [['7', ' 8']],
  [['12E4', '13E2']],
  [['1_000', '0x10']],
  [['1'.repeat(39)]],
  [['192.168.100.101', '101.102.103.104']],
  [['2021-02-30', '2021-02-01']],
  [['2021/1/1', '2021/01/01']],
  [['01/02/24', '31/01/24']],
  [['31/01/2021', '01/31/2021']],
  [['2021-01-01 08:00:00', '2021-01-01T08:00:00']],
  [['2021-01-01 08:00:00.1234561', '2021-01-02 08:00:00']],
  [['2021-01-01T08:00:00+08:00', '2021-01-01T00:00:00Z']],
  [['true', 'TRUE']],
])('%j stays text', async (values) => {
  const { types, rows } = await column(values);
  expect(types[1]).toBe('varchar');
  expect(rows.map((row) => row[1])).toEqual(values);
});

describe('what could be read in two ways', () => {
  test('a date stays text, and the note names the setting', async () => {
    const { types, notes } = await column(['01/02/2024', '03/04/2024']);
    expect(types[1]).toBe('varchar');
    expect(notes).toMatch(/value stays text: .*day-first or month-first.*`format`/);
  });

  test('a date that its last row settles has its format', async () => {
    const { table } = await read(`a,day\n${manyRows(() => 'x,01/02/2024')}x,01/13/2024\n`);
    expect(table.columns[1]).toMatchObject({ type: { sql: 'date' }, format: 'M/d/yyyy' });
  });

  test('a comma before three digits needs another column to settle it', async () => {
    expect((await column(['1,500'])).notes).toContain('decimals or thousands');
    const { rows, types } = await read('a;b;c\n1,500;2,5;1.500\n');
    expect(rows).toEqual([['1.500', '2.5', '1.500']]);
    expect(types).toEqual(['decimal(18,3)', 'decimal(18,1)', 'varchar']);
  });

  test('one odd value is pointed to, but not shown', async () => {
    const { notes } = await column(['1', '2', 'secret', '4']);
    expect(notes).toContain('value (row 3) stays text');
    expect(notes).not.toContain('secret');
  });
});

test('the last row counts as much as the first, and the order is kept', async () => {
  const rows = manyRows((i) => `${i},${i},${i},${i}.25,2021-01-01,2021-01-01 08:00:00,,${i}`);
  const late = '007,1.4,A7,1.125,2021-1-1,2021-01-01 08:00:00.5,2021-01-31,30000\n';
  const result = await read(`a,b,c,d,e,f,g,h\n${rows}${late}`);
  expect(result.types).toEqual([
    'varchar',
    'decimal(18,1)',
    'varchar',
    'decimal(18,3)',
    'varchar',
    'timestamp',
    'date',
    'bigint',
  ]);
  expect(result.rows.at(-1).join()).toBe(late.trim());
  expect(result.rows.every((row, index) => row[7] === String(index))).toBe(true);
});

test('a regular file is loaded by one call', async () => {
  const { statements } = await read(`id,day,price,note\n${manyRows((i) => `${i},2021-01-01,${i}.50,n${i}`)}`);
  expect(statements).toHaveLength(1);
});

test('600 columns take no more calls than six', async () => {
  const line = (cell) => `${Array.from({ length: 600 }, (_, index) => cell(index)).join()}\n`;
  const { types, statements } = await read(line((i) => `c${i}`) + line(() => '1') + line((i) => (i % 2 ? '2' : '2.5')));
  expect(new Set(types)).toEqual(new Set(['bigint', 'decimal(18,1)']));
  expect(statements).toHaveLength(3);
});

test('a type never merges two texts or turns one into NULL', async () => {
  const number = fc.stringMatching(/^-?[01]{1,2}([.,][01]{1,3})?(e[-+][01])?$/);
  const time = fc.stringMatching(/^(2021-0?[12]-0?[12]|[01]?[23]\/0?[12]\/2021)([ T]00:00(:00(\.[05]0?)?)?)?$/);
  const columns = fc.array(fc.oneof(...[number, time].map((one) => fc.tuple(one, one, one))), {
    minLength: 30,
    maxLength: 30,
  });
  await fc.assert(
    fc.asyncProperty(columns, async (texts) => {
      const lines = [texts.map((_, i) => `c${i}`), ...[0, 1, 2].map((row) => texts.map((values) => values[row]))];
      const { rows } = await read(lines.map((line) => `${line.join('\t')}\n`).join(''));
      texts.forEach((values, i) => {
        expect(new Set(rows.flatMap((row) => row[i] ?? [])).size).toBe(new Set(values).size);
      });
    }),
    { seed: 8, numRuns: Number(process.env.RUNS ?? 8) },
  );
});
