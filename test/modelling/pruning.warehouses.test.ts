import { expect, test } from 'vitest';
import { build } from '../../src/modelling/build/build.js';
import { describeEngines } from '../support/engines.js';
import { writeSpec } from './support.js';

describeEngines(
  'a build of one load date',
  (sandbox) => {
    test.each([
      ['iso', ["'2024-01-01'", "'2024-01-02'"], undefined],
      ['digits', ["'20240101'", "'20240102'"], undefined],
      ['number', ['20240101', '20240102'], undefined],
      ['formatted', ["'20240101'", "'20240102'"], 'yyyyMMdd'],
      ['day_first', ["'01.01.2024'", "'02.01.2024'"], 'dd.MM.yyyy'],
    ])('reads only its partition: %s', async (name, days, format) => {
      const rows = days.map((day, id) => `select ${id} as id, ${day} as dt`).join(' union all ');
      await sandbox.run(
        'set hive.exec.dynamic.partition.mode=nonstrict',
        `create table ${name}_source partitioned by (dt) as ${rows}`,
      );
      const model = {
        source: `${name}_source`,
        businessKey: ['id'],
        partition: 'dt',
        columns: { id: {}, dt: { format } },
      };
      const sent = [];
      const report = await build({
        spec: writeSpec(sandbox.folder, { [`dim_${name}`]: model }),
        db: sandbox.db,
        into: sandbox.schema,
        date: '2024-01-02',
        onSql: (sql) => sent.push(sql),
      });

      expect(report.models).toMatchObject([{ status: 'built', rows: 1 }]);
      const load = sent.find((sql) => /^insert into/m.test(sql) && sql.includes(`${name}_source`));
      const [[read]] = await sandbox.run(`explain dependency ${load.replace(/^insert into.*/m, '')}`);
      expect(JSON.parse(read).input_partitions).toHaveLength(1);
    });
  },
  ['hive'],
);
