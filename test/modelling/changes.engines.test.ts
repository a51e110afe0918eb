import { expect, test } from 'vitest';
import { describeBuilds, faultsOf, keyOf } from './support.js';

describeBuilds('changes to a built model', ({ sandbox, source, build, select, table }) => {
  const staff = {
    source: 'staff',
    businessKey: ['id'],
    history: { kind: 'snapshot', column: 'dt' },
    partition: 'dt',
    where: 'id > 0',
    dedupe: { orderBy: ['grade desc'] },
  };

  test('new rules, links and columns reach rows that the source no longer has', async () => {
    await source('staff', { id: 'integer', boss: 'integer', grade: 'integer', desk: 'varchar', dt: 'date' }, [
      [1, null, 1, 'A', '2024-01-01'],
      [2, 1, 2, 'B', '2024-01-01'],
      [2, 1, null, 'C', '2024-01-01'],
      [-1, 1, 2, 'D', '2024-01-01'],
    ]);
    const first = await build({ dim_staff: { ...staff, columns: { grade: { codes: { 1: 'chief' } } } } });
    expect(first.models[0]).toMatchObject({ rows: 2, filteredRows: 1, rejectedRows: 1 });

    await source('staff', { id: 'bigint', boss: 'integer', grade: 'integer', team: 'varchar', dt: 'date' }, [
      [2, 1, 2, 'red', '2024-01-02'],
    ]);
    const foreignKeys = [{ columns: ['boss'], model: 'dim_staff', as: 'boss' }];
    const columns = { grade: { codes: { 1: 'head', 2: 'clerk' } } };
    const second = await build({ dim_staff: { ...staff, foreignKeys, columns } });

    const head = keyOf('1', '2024-01-01');
    expect(await select('select id, dt_date_key, staff_key, boss_key, grade, desk, team from @dim_staff')).toEqual([
      `1|20240101|${head}|NULL|head|A|NULL`,
      `2|20240101|${keyOf('2', '2024-01-01')}|${head}|clerk|B|NULL`,
      `2|20240102|${keyOf('2', '2024-01-02')}|${head}|clerk|NULL|red`,
    ]);
    expect(second.models[0].changes.map(({ column, change }) => `${column} ${change}`).sort()).toEqual([
      'boss_key added',
      'desk retired',
      'grade changed',
      'id retyped',
      'team added',
    ]);
    expect(await select('select id from @dim_staff_rejects union all select id from @dim_staff_latest')).toEqual([
      '2',
      '2',
    ]);
  });

  test('an unpartitioned model adds new rows, rewrites changed ones and keeps the rest', async () => {
    const models = { dim_desk: { source: 'desk', businessKey: ['id'] } };
    const load = async (rows) => {
      await source('desk', { id: 'integer', room: 'varchar' }, rows);
      await build(models);
      return select('select id, room from @dim_desk');
    };
    await load([
      [1, 'A'],
      [2, null],
    ]);

    expect(
      await load([
        [2, null],
        [3, 'C'],
      ]),
    ).toEqual(['1|A', '2|NULL', '3|C']);
    expect(
      await load([
        [2, 'B'],
        [4, 'D'],
      ]),
    ).toEqual(['1|A', '2|B', '3|C', '4|D']);
  });

  test('another business key is refused', async () => {
    await expect(build({ dim_staff: { ...staff, businessKey: ['id', 'grade'] } })).rejects.toThrow(
      /would change the stored surrogate keys of dim_staff.*--full-refresh/,
    );
  });

  test("a user's own table is not overwritten, even by a full refresh", async () => {
    await sandbox.run(`create table ${table('dim_own')} (id integer)`);

    await expect(build({ dim_own: staff }, { fullRefresh: true })).rejects.toThrow(/keyprobe did not build it/);
  });

  test('a version that leaves its load date is not lost while a later one has it', async () => {
    const models = { fact_visit: { source: 'visit', businessKey: ['id'], partition: 'dt' } };
    const columns = { id: 'integer', dt: 'date' };
    await source('visit', columns, [
      [1, '2024-01-01'],
      [1, '2024-01-02'],
    ]);
    await build(models);
    await source('visit', columns, [
      [2, '2024-01-01'],
      [1, '2024-01-02'],
    ]);

    expect(faultsOf(await build(models, { date: '2024-01-01' }))).toEqual([
      expect.stringContaining('a later one does'),
    ]);
    await build(models, { from: '2024-01-01' });
    expect(await select('select id, dt_date_key from @fact_visit')).toEqual(['1|20240102', '2|20240101']);
  });

  test('copies of one version that differ stop the build', async () => {
    await source('event', { id: 'integer', amount: 'integer', dt: 'integer' }, [
      [1, 10, 20240101],
      [1, 11, 20240102],
    ]);

    const report = await build({ fact_event: { source: 'event', businessKey: ['id'], partition: 'dt' } });

    expect(faultsOf(report)).toEqual([expect.stringMatching(/two load dates, whose copies differ/)]);
  });
});
