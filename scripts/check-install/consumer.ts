// A user's program: the library must come with its types, and agree with the installed command.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { KeyprobeError, profile, type Report } from 'keyprobe';

const fromLibrary: Report = await profile({ tables: ['order_lines.csv'] });
const fromCommand: Report = JSON.parse(await readFile('report.json', 'utf8'));

for (const report of [fromLibrary, fromCommand]) {
  assert.equal(report.tables[0]?.verdict, 'key');
  assert.deepEqual(report.tables[0]?.key?.columns, ['order_id', 'line_no']);
}

// @ts-expect-error Were the types lost, `profile` would be `any` and take this.
profile satisfies string;

await assert.rejects(profile({ db: 'unknown://' }), KeyprobeError);
