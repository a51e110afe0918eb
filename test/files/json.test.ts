import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { manyRows, read } from './support.js';

const lines = (content, options = {}) => read(content, { name: 'data.jsonl', ...options });
const records = ['{"id": 1, "name": "Zoë"}', '{"name": null, "id": 2}'];

test.each([
  ['data.jsonl', `${records.join('\n')}\n`],
  ['data.ndjson', `\ufeff${records.join('\r\n\r\n')}`],
  ['data.jsonl.gz', gzipSync(records.join('\n'))],
  ['data.jsonl', `[${records.join()}]`],
  ['data.json', `[\n${records.join(',\n')}\n]`],
  ['data.json', records.join('\n')],
  ['data.json', records.join('\n').replaceAll(', ', ',\n')],
  ['data.json', `{"count": 2, "a/b": [${records.join()}]}`],
  ['data.json', Buffer.from(`\ufeff[${records.join()}]`, 'utf16le')],
  ['data.log', records.join('\n')],
])('%s, case %#', async (name, content) => {
  expect(await read(content, { name })).toMatchObject({
    names: ['id', 'name'],
    types: ['bigint', 'varchar'],
    rows: [
      ['1', 'Zoë'],
      ['2', null],
    ],
  });
});

test('numbers stay as they were written', async () => {
  const { types, rows } = await lines(
    '{"id":12345678901234567890,"version":1.10,"n":1e3,"price":0.10000000000000001}\n{"id":12345678901234567891,"version":1.1,"n":1000,"price":0.1}\n',
  );
  expect(types).toEqual(['hugeint', 'varchar', 'varchar', 'decimal(18,17)']);
  expect(rows).toEqual([
    ['12345678901234567890', '1.10', '1e3', '0.10000000000000001'],
    ['12345678901234567891', '1.1', '1000', '0.10000000000000000'],
  ]);
});

test('late keys, nested values and empty records are kept', async () => {
  const { names, types, rows } = await lines(
    `${manyRows((i) => `{"id":${i}}`)}{}\n{"late":"x","tags":[1,{"a":2}],"ID":5,"":6}\n`,
  );
  expect(names).toEqual(['id', 'late', 'tags', 'ID_2', 'column_5']);
  expect(types).toEqual(['bigint', 'varchar', 'json', 'bigint', 'bigint']);
  expect(rows.slice(-2)).toEqual([
    [null, null, null, null, null],
    [null, 'x', '[1,{"a":2}]', '5', '6'],
  ]);
});

test('digits, quotes and backslashes inside strings are left alone', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'1.-:,"\\ }]I\né'), maxLength: 8 }).map((value) => `${value}x`);
  const values = fc.sample(fc.tuple(text, fc.integer(), text), { seed: 8, numRuns: 500 });
  const { rows } = await lines(values.map(([a, b, c]) => JSON.stringify({ 'a"1': a, 'b~\\': b, json: c })).join('\n'));
  expect(rows).toEqual(values.map((row) => row.map(String)));
});

test('an empty list has no rows', async () => {
  expect(await read('[]', { name: 'data.json' })).toMatchObject({ names: [], rows: [] });
});

test.each([
  ['{"a":1}\n{"a":\n{"a":3}\n', /data\.jsonl is not valid JSON near line \d/],
  ['{"a":1}\n7\n', /Record 2 of .* is not a JSON object/],
  ['[{"a":1},]', /a comma with nothing after it/],
  ['[{"a":1},{"a":2}', /not valid JSON/],
  ['// note\n{"a":1}', /does not start with a JSON object/],
  [Buffer.from(`${manyRows(() => '{"a":"x"}')}{"a":"\xe9"}\n`, 'latin1'), /--encoding/],
  [gzipSync(manyRows((i) => `{"a":${i}}`, 90_000)).subarray(0, -5000), /Cannot read .*whole/],
  [JSON.stringify(Object.fromEntries(Array.from({ length: 5001 }, (_, i) => [i, i]))), /more than 5,000 keys/],
])('fault %# is named', async (content, message) => {
  await expect(lines(content)).rejects.toThrow(message);
});
