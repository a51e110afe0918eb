import { expect, test } from 'vitest';
import { describeBuilds, faultsOf, keyOf, statementsOf } from './support.js';

describeBuilds('a source that drifts', ({ sandbox, source, build, generate, select, isSlow }) => {
  const history = { kind: 'versions', column: 'since' };

  test('cannot store a version as a date and again as its midnight', async () => {
    const models = { dim_tool: { source: 'tool', businessKey: ['id'], history, partition: 'dt' } };
    await source('tool', { id: 'integer', since: 'varchar', dt: 'date' }, [
      [1, '2024-01-01', '2024-01-01'],
      [1, '2024-01-01 00:00:00', '2024-01-02'],
    ]);
    expect(faultsOf(await build(models))).toEqual([expect.stringMatching(/1 row whose since is a date in one/)]);
    await build(models, { date: '2024-01-01' });
    expect(faultsOf(await build(models, { date: '2024-01-02' }))).toEqual([
      expect.stringMatching(/spelled differently/),
    ]);
    expect(await select('select tool_key from @dim_tool')).toEqual([keyOf('1', '2024-01-01')]);
  });

  test.skipIf(isSlow)('is refused where a widened key would repeat a version, or is a fraction', async () => {
    const load = async (idType, id, sinceType, since) => {
      await source('bolt', { id: idType, since: sinceType }, [[id, since]]);
      return build({ dim_bolt: { source: 'bolt', businessKey: ['id'], history } });
    };
    await load('integer', 7, 'integer', 20240101);
    await load('varchar', '7', 'date', '2024-01-01');
    expect(faultsOf(await load('integer', 7, 'timestamp', '2024-01-01 00:00:00'))).toEqual([
      expect.stringMatching(/spelled differently/),
    ]);
    expect(faultsOf(await load('double', 8.5, 'date', '2024-01-02'))).toEqual([
      expect.stringMatching(/floating-point.*8\.5/),
    ]);
    expect(await select('select bolt_key from @dim_bolt')).toEqual([keyOf('7', '2024-01-01')]);
  });

  test.skipIf(sandbox.engine === 'duckdb')('has NULL in its NULL partition, and not the name of a folder', async () => {
    const text = sandbox.engine === 'trino' ? 'varchar' : 'string';
    const row = (id, region, dt) =>
      `select ${id} as id, cast(${region} as ${text}) as region, cast(${dt} as ${text}) as dt`;
    const rows = [row(1, "'north'", "'2024-01-01'"), row(2, null, "'2024-01-01'"), row(3, "'north'", null)];
    const [settings, partitioned] =
      sandbox.engine === 'trino'
        ? [[], "with (partitioned_by = array['region', 'dt'])"]
        : [['set hive.exec.dynamic.partition.mode=nonstrict'], 'partitioned by (region, dt)'];
    await sandbox.run(...settings, `create table depot ${partitioned} as ${rows.join(' union all ')}`);
    const buildBy = (...businessKey) =>
      build(
        { dim_depot: { source: 'depot', businessKey, partition: 'dt', where: "region <> 'south' or id = 2" } },
        { date: '2024-01-01' },
      );

    expect((await buildBy('id', 'region')).models[0].faults).toMatchObject([{ kind: 'key', rows: 1 }]);
    await buildBy('id');
    expect(await select('select id, region from @dim_depot')).toEqual(['1|north', '2|NULL']);
  });

  test.skipIf(isSlow)('keeps its date keys when dates become digits', async () => {
    const models = { fact_visit: { source: 'visit', businessKey: ['id'] } };
    await source('visit', { id: 'integer', seen: 'date' }, [[1, '2024-01-01']]);
    await build(models);
    await source('visit', { id: 'integer', seen: 'integer' }, [[2, 20240102]]);
    await build(models);
    expect(await select('select seen_date_key from @fact_visit')).toEqual(['20240101', '20240102']);
  });

  test('is dated by the same day in a build and in generated SQL, in any zone', async () => {
    const models = { dim_nut: { source: 'nut', businessKey: ['id'], history: { kind: 'snapshot' } } };
    await source('nut', { id: 'integer' }, [[1]]);
    const days = [new Date().toISOString().slice(0, 10)];
    const zone = process.env.TZ;
    try {
      // At any hour, one of these is on another day than UTC.
      for (process.env.TZ of ['Pacific/Kiritimati', 'Pacific/Pago_Pago']) await build(models);
    } finally {
      if (zone === undefined) delete process.env.TZ;
      else process.env.TZ = zone;
    }
    const [, full] = await generate(models);
    await sandbox.run(...statementsOf(full.content));
    days.push(new Date().toISOString().slice(0, 10));
    const keys = await select('select nut_key from @dim_nut');
    expect(days.map((day) => keyOf('1', day))).toEqual(expect.arrayContaining(keys));
    expect(keys).not.toEqual([]);
  });
});
