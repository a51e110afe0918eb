import { afterAll, beforeAll, expect, test } from 'vitest';
import { resolveScope } from '../../src/probes/scope.js';
import { describeEngines } from '../support/engines.js';
import { open } from '../trino/support.js';

describeEngines(
  'the scope of an Iceberg table',
  (sandbox) => {
    const schema = () => `iceberg.${sandbox.schema}`;
    beforeAll(() => sandbox.run(`create schema ${schema()}`));
    afterAll(() => sandbox.run(`drop schema ${schema()} cascade`));

    /** Two rows a day, at its first and its last microsecond, from 27 December to 5 January; and one with no time. */
    const rows = `select id, id % 2 as side, "at", with_timezone("at", 'UTC') as zoned, date("at") as "load day" from (
      select id, if(id < 20, date_add('day', id / 2, if(id % 2 = 0, timestamp '2020-12-27 00:00:00.000000', timestamp '2020-12-27 23:59:59.999999'))) as "at"
      from unnest(sequence(0, 20)) t(id))`;

    async function scoped(name, options) {
      const strict = `${sandbox.db}?sessionProperties=iceberg.query_partition_filter_required:true`;
      const { connection, describe, run } = await open(strict);
      const table = await describe(`${schema()}.${name}`);
      const { scope, filter } = await resolveScope(connection, table, options, run);
      const { rows, rowsRead } = await connection.query(`select id from ${table.relation} where ${filter}`);
      return { scope, rows: rows.length, rowsRead };
    }

    test.each([
      ['identity', `'"load day"'`, { defaultLast: 7 }, 14, { from: '2020-12-30', to: '2021-01-05', scanned: 7 }],
      ['days', "'day(zoned)'", { defaultLast: 7 }, 14, { from: '2020-12-30', to: '2021-01-05', total: 11 }],
      ['hours', `'side', 'hour("at")'`, { defaultLast: 7 }, 14, { column: 'at', scanned: 14 }],
      ['months', `'month("load day")', 'bucket(side, 2)'`, { last: 1 }, 10, { from: '2021-01-01' }],
      ['years', "'year(zoned)'", { last: 1 }, 10, { scanned: 1, total: 3 }],
    ])('partitioned by %s', async (name, partitioning, options, count, partitions) => {
      await sandbox.run(`create table ${schema()}.${name} with (partitioning = array[${partitioning}]) as ${rows}`);
      expect(await scoped(name, options)).toMatchObject({ scope: { partitions }, rows: count, rowsRead: count });
      expect(await scoped(name, {})).toMatchObject({ scope: { wholeTable: true }, rows: 21 });
    });

    test.each([
      ['none', 'day', 2],
      ['month', 'day', 2],
      ['day', 'month', 10],
    ])('after a change from %s to %s, the whole table holds the older files too', async (before, after, newest) => {
      const name = `${before}_to_${after}`;
      const partitioning = (period) => `partitioning = array[${period === 'none' ? '' : `'${period}(zoned)'`}]`;
      await sandbox.run(
        `create table ${schema()}.${name} with (${partitioning(before)}) as ${rows} where id < 8`,
        `alter table ${schema()}.${name} set properties ${partitioning(after)}`,
        `insert into ${schema()}.${name} ${rows} where id between 8 and 19`,
      );
      expect(await scoped(name, {})).toMatchObject({ scope: { wholeTable: true }, rows: 20 });
      expect(await scoped(name, { last: 1 })).toMatchObject({ rows: newest });
    });
  },
  ['trino'],
);
