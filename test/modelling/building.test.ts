import { afterEach, describe, expect, test, vi } from 'vitest';
import { readState } from '../../src/modelling/plan/table-state.js';
import { faultsOf, fileProject, keyOf } from './support.js';

afterEach(() => vi.useRealTimers());

const daily = { source: 'shop.csv', businessKey: ['id'], history: { kind: 'snapshot', column: 'dt' }, partition: 'dt' };

describe('history', () => {
  test('only the asked dates are replaced, and never by nothing', async () => {
    const { write, build, run } = fileProject();
    write('shop.csv', 'id,town,dt', '1,Leeds,20240101', '2,York,20240101', '1,Leeds,20240102', '1,Leeds,20240103');
    await build({ dim_shop: daily });
    write('shop.csv', 'id,town,dt', '1,Hull,20240101', '1,Hull,20240103');

    await build({ dim_shop: daily }, { date: '20240101' });
    const empty = await build({ dim_shop: daily }, { date: '2024-01-02' });

    expect(await run('select dt, id, town from dim_shop')).toEqual([
      '20240101|1|Hull',
      '20240102|1|Leeds',
      '20240103|1|Leeds',
    ]);
    expect(empty.warnings).toContainEqual(expect.stringMatching(/no rows for this load/));
    await expect(build({ dim_shop: daily }, { date: '20240101', fullRefresh: true })).rejects.toThrow(
      /all other dates/,
    );
    expect((await build({ dim_shop: daily }, { fullRefresh: true })).models[0].rows).toBe(2);
  });

  test('a snapshot with no date column takes the day of the build', async () => {
    const { write, build, run } = fileProject();
    const models = { dim_shop: { source: 'shop.csv', businessKey: ['id'], history: { kind: 'snapshot' } } };
    vi.useFakeTimers({ toFake: ['Date'], now: Date.UTC(2024, 0, 1, 0, 30) });
    write('shop.csv', 'id', '1', '2');
    await build(models);
    vi.setSystemTime(Date.UTC(2024, 0, 2, 23, 30));
    write('shop.csv', 'id', '1');
    await build(models, { date: '2024-01-02' });

    expect(await run('select count(*) from dim_shop')).toEqual(['3']);
    expect(await run('select shop_key from dim_shop_latest')).toEqual([keyOf('1', '2024-01-02')]);
    await expect(build(models, { date: '2024-01-01' })).rejects.toThrow(/cannot be built for a past date/);
  });

  test('a NULL key fails, and a rule that gives another type keeps its result', async () => {
    const { write, build, run } = fileProject();
    const columns = { cents: { expression: 'cents / 100 -- in pounds', name: 'pounds' } };
    write('shop.csv', 'id,cents', '1,250', ',5');

    const failed = await build({ dim_shop: { source: 'shop.csv', businessKey: ['id'], columns } });
    await build({ dim_shop: { source: 'shop.csv', businessKey: ['id'], columns, where: 'id is not null' } });

    expect(failed.models[0]).toMatchObject({ status: 'failed', nullRows: 1 });
    expect(await run('select pounds, original_pounds from dim_shop')).toEqual(['2.5|250']);
  });

  test('a key column that was widened to text still hashes a number by the recipe', async () => {
    const { folder, build, run } = fileProject();
    for (const id of ["'A7'", '7.00', '7']) {
      await run(`copy (select ${id} as id) to '${folder}/shop.parquet'`);
      await build({ dim_shop: { source: 'shop.parquet', businessKey: ['id'] } });
    }

    expect(await run('select id, shop_key from dim_shop')).toEqual([`7|${keyOf('7')}`, `A7|${keyOf('A7')}`]);
  });

  test('a renamed column keeps its stored values', async () => {
    const { write, build, run } = fileProject();
    const model = { source: 'shop.csv', businessKey: ['id'] };
    write('shop.csv', 'id,"Town ""x""\nname"', '1,Leeds');
    await build({ dim_shop: model });
    write('shop.csv', 'id,"Town ""x""\nname"', '2,York');
    await build({ dim_shop: { ...model, columns: { 'Town "x"\nname': { name: 'town' } } } });
    write('shop.csv', 'id,city', '3,Hull');
    await build({ dim_shop: { ...model, columns: { city: { name: 'town' } } } });

    expect(await run('select * exclude (shop_key) from dim_shop')).toEqual(['1|Leeds', '2|York', '3|Hull']);
  });
});

describe('foreign keys', () => {
  const history = { kind: 'versions', column: 'since' };

  test('two models may point to each other', async () => {
    const { write, build, run } = fileProject();
    write('team.csv', 'id,lead,since', 'red,1,2024-01-01', 'red,1,2024-03-01');
    write('person.csv', 'id,team,since', '1,red,2024-02-01');
    const model = (name, column, parent) => ({
      source: `${name}.csv`,
      businessKey: ['id'],
      history,
      foreignKeys: [{ columns: [column], model: parent }],
    });

    await build({ dim_team: model('team', 'lead', 'dim_person'), dim_person: model('person', 'team', 'dim_team') });

    expect(await run('select distinct person_key from dim_team')).toEqual([keyOf('1', '2024-02-01')]);
    expect(await run('select team_key from dim_person')).toEqual([keyOf('red', '2024-01-01')]);
  });

  test('rebuilding relinks rows whose parent came late, and maxOrphans limits them', async () => {
    const { write, build, run } = fileProject();
    const models = (maxOrphans) => ({
      dim_shop: { source: 'shop.csv', businessKey: ['id'], history, columns: { id: { name: 'number' } } },
      fact_sale: {
        source: 'sale.csv',
        businessKey: ['n'],
        foreignKeys: [{ columns: ['shop'], model: 'dim_shop', maxOrphans }],
      },
    });
    write('shop.csv', 'id,since', '1,2024-01-01');
    write('sale.csv', 'n,shop', '1,1', '2,2');

    expect(faultsOf(await build(models('49%')))).toEqual([
      expect.stringMatching(/1 row whose shop is not in dim_shop.*49%/),
    ]);
    expect((await build(models(1))).status).toBe('built');
    write('shop.csv', 'id,since', '2,2024-01-01', '2,2024-01-05');
    await build(models(0), { select: ['dim_*'] });
    const relinked = await build(models(0), { select: ['fact_sale'] });

    expect(relinked.models).toMatchObject([{ name: 'fact_sale', changes: [] }]);
    expect(await run('select n, shop_key from fact_sale')).toEqual([
      `1|${keyOf('1', '2024-01-01')}`,
      `2|${keyOf('2', '2024-01-05')}`,
    ]);
  });
});

describe('the mark of a built table', () => {
  test('is read in format 1, as every release must', () => {
    const comment = 'Shops [keyprobe:1:eyJrZXkiOltbImlkIiwid3JpdHRlbiJdXSwiaG9sZGVycyI6W1sibnVtYmVyIiwiaWQiXV19]';

    expect(readState('dim_shop', comment)).toMatchObject({ key: [['id', 'written']], holders: [['number', 'id']] });
  });

  test('of a later format asks for an upgrade', () => {
    expect(() => readState('dim_shop', '[keyprobe:2:e30]')).toThrow(/Upgrade keyprobe/);
  });
});
