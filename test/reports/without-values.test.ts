import { expect, test } from 'vitest';
import { formats } from '../../src/reports/formats.js';
import { renderReport } from '../../src/reports/render.js';
import { report as reportSchema } from '../../src/result/report-schema.js';
import { withoutValues } from '../../src/result/without-values.js';
import { column, key, link, report, table } from './examples.js';

const secret = 'SECRET';
const later = { addedLater: secret };

const filled = report(
  [
    table('t', {
      ...later,
      verdict: 'broken-key',
      scope: {
        ...later,
        wholeTable: false,
        where: `a = '${secret}'`,
        partitions: { ...later, column: 'dt', scanned: 1, total: 2, from: secret, to: secret },
      },
      key: key(['id'], { ...later, duplicateRows: 1, duplicates: [{ values: [secret], rows: 2 }], sql: secret }),
      history: { ...later, kind: 'snapshot', column: 'dt', businessKey: ['id'] },
      alternatives: [{ ...later, columns: ['a'] }],
      rejected: [{ ...later, columns: ['b'], reason: '2 duplicate rows' }],
      columns: [column('id', { ...later, min: secret, max: secret, values: [secret], category: 'code' })],
      foreignKeys: [link(['id'], 'whole', { ...later, orphanRows: 1, orphans: [[secret]], sql: secret })],
      partitionRows: [{ value: secret, rows: 1 }],
    }),
    table('whole', {
      key: key(['id'], { sql: 'select id from whole' }),
      foreignKeys: [link(['id'], 't', { sql: secret })],
    }),
    table('folder', { sourceKind: 'file', partitionColumns: ['dt'], key: key(['id'], { sql: `dt=${secret}/a.csv` }) }),
    table('unread', { verdict: 'error', key: null, reason: `Cannot cast '${secret}'` }),
  ],
  { ...later, errors: [`Cannot cast '${secret}'`] },
);

test.each(formats)('no value is left in %s, not even in a field added later', async (format) => {
  expect(await renderReport(filled, format)).toContain(secret);
  expect(await renderReport(withoutValues(filled), format)).not.toContain(secret);
});

test('findings, counts and SQL with no literal stay', async () => {
  const stripped = withoutValues(filled);
  expect(reportSchema.parse(stripped)).toEqual(stripped);
  expect(stripped.tables[0]).toMatchObject({
    key: { columns: ['id'], duplicateRows: 1 },
    columns: [{ name: 'id', distinct: 1000, category: 'code' }],
    foreignKeys: [{ table: 'whole', orphanRows: 1 }],
  });
  expect(stripped.tables[1].key.sql).toBe('select id from whole');
  expect(await renderReport(stripped, 'table')).toContain('1 of 2 partitions (1,000 rows under a filter)');
});
