import { join } from 'node:path';
import { expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { folderWith, open, read } from './support.js';

const time = (text) => ({ value: new Date(`${text}Z`), type: Date, format: 'yyyy-mm-dd hh:mm:ss' });
const bytesOf = (sheets) => writeWorkbook(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer();
const workbook = async (sheets, options = {}) => read(await bytesOf(sheets), { name: 'data.xlsx', ...options });
const three = {
  Cover: [['Read me']],
  Orders: [
    ['id', 'n'],
    [1, 2],
  ],
  Lines: [
    ['line', 'n'],
    [3, 4],
  ],
};

test('cells keep their values', async () => {
  const { names, types, rows, table } = await workbook({
    Stock: [
      ['Stock list'],
      [],
      ['code', 'n', 'price', 'day', 'seen', 'sold', 'note'],
      ['007', 9007199254740991, 1.1, time('2021-01-31T00:00:00'), time('2021-01-31T00:00:00'), true, ' a,"b"\n'],
      [7, 2, 1e-7, time('2021-02-01T00:00:00'), time('2021-01-31T08:00:01'), false, null],
    ],
  });
  expect(names).toEqual(['code', 'n', 'price', 'day', 'seen', 'sold', 'note']);
  expect(types).toEqual(['varchar', 'bigint', 'decimal(18,7)', 'date', 'timestamp', 'boolean', 'varchar']);
  expect(rows).toEqual([
    ['007', '9007199254740991', '1.1000000', '2021-01-31', '2021-01-31 00:00:00', 'true', ' a,"b"\n'],
    ['7', '2', '0.0000001', '2021-02-01', '2021-01-31 08:00:01', 'false', null],
  ]);
  expect(table.portableRelation).toBeUndefined();
});

test('every second comes back whole', async () => {
  const texts = Array.from({ length: 300 }, (_, i) => new Date(Date.UTC(2021, 0, 1, 8, 0, i)).toJSON().slice(0, 19));
  const { rows } = await workbook({ Times: [['seen'], ...texts.map((text) => [time(text)])] });
  expect(rows.flat()).toEqual(texts.map((text) => text.replace('T', ' ')));
});

test('the first sheet with a table is read, and the others are named', async () => {
  const { names, notes } = await workbook(three);
  expect(names).toEqual(['id', 'n']);
  expect(notes).toBe('This is the sheet "Orders". Use --sheet for another: Cover, Lines.');
});

test('a sheet is chosen by name or number, for a connection or for one table', async () => {
  expect((await workbook(three, { sheet: 'lines' })).names).toEqual(['line', 'n']);
  expect((await workbook(three, { sheet: '3' })).names).toEqual(['line', 'n']);
  await expect(workbook(three, { sheet: 'Ordrs' })).rejects.toThrow('Did you mean "Orders"?');
  const { connection, run } = await open({ sheet: 'Orders' });
  const source = join(await folderWith({ 'a.xlsx': await bytesOf(three) }), 'a.xlsx');
  expect((await connection.describe({ name: 'a', source, sheet: 'Lines' }, run)).columns[0].name).toBe('line');
});

test('a damaged workbook is refused', async () => {
  const cut = (await bytesOf(three)).subarray(0, 900);
  await expect(read(cut, { name: 'data.xlsx' })).rejects.toThrow('cannot be read as an xlsx workbook');
});
