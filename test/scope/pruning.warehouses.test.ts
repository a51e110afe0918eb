import { beforeAll, expect, test } from 'vitest';
import { check, profile } from '../../src/index.js';
import { describeEngines } from '../support/engines.js';
import { newSource } from '../trino/support.js';

describeEngines(
  'a table of 1,000 daily partitions',
  (sandbox) => {
    const strict = () => `${sandbox.db}?sessionProperties=hive.query_partition_filter_required:true`;

    beforeAll(() =>
      sandbox.run(`create table customer with (format = 'TEXTFILE', partitioned_by = array['dt']) as
        select id as customer_id, id % 3 as tier, date_format(date '2020-01-01' + interval '1' day * day, '%Y%m%d') as dt
        from unnest(sequence(1, 10)) a(id), unnest(sequence(0, 999)) b(day)`),
    );

    /** What the server itself recorded of each query with this source. */
    async function recordsOf(source) {
      const { host, username } = new URL(sandbox.db);
      const ids = await sandbox.run(`select query_id from system.runtime.queries where source = '${source}'`);
      const headers = { 'X-Trino-User': username };
      return Promise.all(ids.map(async ([id]) => (await fetch(`http://${host}/v1/query/${id}`, { headers })).json()));
    }

    test('profile reads only the newest seven', async () => {
      const source = newSource();
      const report = await profile({ db: `${strict()}&source=${source}`, tables: ['customer'] });
      expect(report.tables[0]).toMatchObject({
        verdict: 'key',
        rows: 70,
        key: { columns: ['customer_id', 'dt'] },
        scope: { wholeTable: false, partitions: { scanned: 7, total: 1000, from: '20220920', to: '20220926' } },
      });

      const scans = (await recordsOf(source)).filter(({ query }) => query.includes('."customer"'));
      expect(scans.length).toBeGreaterThan(1);
      for (const { query, queryStats } of scans) {
        const reads = query.split('."customer"').length - 1;
        expect(queryStats.physicalInputPositions, query).toBeLessThanOrEqual(70 * reads);
      }
      expect(scans.map(({ queryStats }) => queryStats.physicalInputPositions)).toContain(70);
    });

    test('check reads them all, with a short filter', async () => {
      const sent = [];
      const key = ['customer_id', 'dt'];
      const report = await check({ db: strict(), tables: ['customer'], key, onSql: (sql) => sent.push(sql) });
      expect(report.tables[0]).toMatchObject({ verdict: 'key', rows: 10_000, scope: { wholeTable: true } });
      expect(sent.at(-1)).toContain(`"dt" between '20200101' and '20220926'`);
    });
  },
  ['trino'],
);
