import { afterAll, expect, test } from 'vitest';
import { build } from '../../src/modelling/build/build.js';
import { describeEngines } from '../support/engines.js';
import { writeSpec } from './support.js';

describeEngines(
  'more load dates than one statement may write',
  (sandbox) => {
    afterAll(() => sandbox.run(`drop schema if exists iceberg.${sandbox.schema} cascade`));

    test('are built, and built again, in an Iceberg catalog with the stock limit', async () => {
      await sandbox.run(`create table rate as
        select 1 as id, date_add('day', n, date '2024-01-01') as dt from unnest(sequence(0, 229)) t(n)`);
      const history = { kind: 'snapshot', column: 'dt' };
      const spec = writeSpec(sandbox.folder, {
        dim_rate: { source: 'rate', businessKey: ['id'], history, partition: 'dt' },
      });
      const options = { spec, db: sandbox.db, into: `iceberg.${sandbox.schema}` };

      await build(options);
      const again = await build(options);

      expect(again.models).toMatchObject([{ status: 'built', rows: 230 }]);
    });
  },
  ['trino'],
);
