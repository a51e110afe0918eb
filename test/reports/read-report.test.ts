import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { KeyprobeError } from '../../src/errors.js';
import { readReport } from '../../src/result/read-report.js';
import { scratchFolder } from '../support/cli.js';
import { report, schema, table } from './examples.js';

function read(content) {
  const path = join(scratchFolder(), 'report.json');
  writeFileSync(path, content);
  return readReport(path);
}

const json = JSON.stringify(schema, null, 2);

test.each([
  ['UTF-8', json],
  ['UTF-8 with a byte order mark', `\ufeff${json}`],
  ["PowerShell's UTF-16", Buffer.from(`\ufeff${json.replaceAll('\n', '\r\n')}`, 'utf16le')],
])('reads %s', async (_, content) => expect(await read(content)).toEqual(schema));

test.each([
  ['', /is empty/],
  [json.slice(0, 99), /not JSON, or is cut short/],
  ['[]', /not a keyprobe report \(top level/],
  ['{"version":2,"tables":[]}', /version 2 report/],
  [JSON.stringify(report([table('t', { verdict: 'fine' })])), /tables\[0\]\.verdict/],
])('names the fault in bad report %#', async (content, message) => {
  const error = await read(content).catch((caught) => caught);
  expect(error).toBeInstanceOf(KeyprobeError);
  expect(error.message).toMatch(message);
  expect(error.message).toContain('-o report.json');
});

test('names a missing file', async () => {
  await expect(readReport(join(scratchFolder(), 'old.json'))).rejects.toThrow(/Cannot read the report .*old\.json/);
});
