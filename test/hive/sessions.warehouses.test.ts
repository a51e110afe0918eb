import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { RunStopped } from '../../src/errors.js';
import { resolveScope } from '../../src/probes/scope.js';
import { describeEngines } from '../support/engines.js';
import { open, rowsOf, startProxy } from './support.js';

const napOf = (milliseconds) => `reflect('java.lang.Thread', 'sleep', cast(${milliseconds} as bigint))`;

describeEngines(
  'a session',
  (sandbox) => {
    const { engine } = sandbox;
    const onHive = test.runIf(engine === 'hive');
    const describeOn = (connection, name) =>
      connection.describe({ name, source: name }, (sql) => rowsOf(connection, sql));

    test('has the same settings as every other, and those of the URL', async () => {
      const connection = await open(`${sandbox.db}?keyprobe.mark=1`);
      const zone = engine === 'hive' ? 'hive.local.time.zone' : 'spark.sql.session.timeZone';
      const substitute = engine === 'hive' ? 'hive.variable.substitute' : 'spark.sql.variable.substitute';
      for (const setting of [`${zone}=UTC`, `${substitute}=false`, 'keyprobe.mark=1']) {
        const answers = await Promise.all([1, 2, 3].map(() => rowsOf(connection, `set ${setting.split('=')[0]}`)));
        expect(answers.map(([row]) => row.join('='))).toEqual([setting, setting, setting]);
      }
    });

    test('is refused a setting that would make results wrong', async () => {
      const setting = engine === 'hive' ? 'hive.compute.query.using.stats' : 'spark.sql.files.ignoreCorruptFiles';
      await expect(open(`${sandbox.db}?${setting}=true`)).rejects.toThrow(`Exact results need ${setting}=false`);
    });

    test('is shared by writes, whatever is queried in between', async () => {
      const connection = await open(sandbox.db);
      await connection.execute(
        engine === 'hive' ? 'create temporary table mine (n int)' : 'create temporary view mine as select 1 limit 0',
      );
      await Promise.all([rowsOf(connection, 'select 1'), rowsOf(connection, 'select 2')]);
      expect((await connection.execute('select * from mine')).rows).toEqual([]);
    });

    test('tags its statements, and is closed with its connection', async () => {
      const proxy = await startProxy(sandbox.db, () => undefined);
      const connection = await open(proxy.url);
      await Promise.all([rowsOf(connection, 'select 1;'), rowsOf(connection, 'select 2')]);
      await connection.close();
      expect(['-- keyprobe\nselect', 'OpenSession', 'CloseSession'].map(proxy.count)).toEqual([2, 2, 2]);
    });

    test('stops an aborted statement on the server', async () => {
      await sandbox.createTable('slow', { n: 'int' }, [[1]]);
      const controller = new AbortController();
      const reason = new RunStopped('interrupt', 'Stopped.');
      let started = false;
      const proxy = await startProxy(sandbox.db, (text) => {
        if (started && text.includes('GetOperationStatus')) setTimeout(() => controller.abort(reason), 500);
        started ||= text.includes('insert');
      });
      const connection = await open(proxy.url);
      const insert = `insert into slow select length(${napOf('n * 3000')}) from slow`;
      await expect(connection.execute(insert, controller.signal)).rejects.toBe(reason);
      await sleep(6000);
      expect(await rowsOf(connection, 'select n from slow')).toEqual([['1']]);
    });

    test('leaves the server a time limit of its own to enforce', async () => {
      await sandbox.createTable('endless', { n: 'int' }, [[1]]);
      const connection = await open(sandbox.db, { timeoutSeconds: 1 });
      await expect(rowsOf(connection, `select ${napOf('n * 60000')} as nap from endless order by nap`)).rejects.toThrow(
        /time limit|timed out/,
      );
    });

    test('gives the cause of a failure in a running job', async () => {
      await sandbox.createTable('failing', { n: 'int' }, [[1]]);
      const connection = await open(sandbox.db);
      const failing = rowsOf(connection, 'select n from failing where assert_true(n > 5) is null order by n');
      await expect(failing).rejects.toThrow(/assertion failed|is not true/);
      await expect(failing).rejects.not.toThrow(/\n|\.java:/);
    });

    test('reads only the newest partitions, and all of them with the NULL one, also in strict mode', async () => {
      const days = ["'2021-01-01'", "'2021-01-02'", "'2021-01-03'", 'cast(null as string)'];
      await sandbox.run(
        'create table daily (id int) partitioned by (dt string) stored as parquet',
        'set hive.exec.dynamic.partition.mode=nonstrict',
        `insert into daily partition (dt) select stack(4, ${days.map((day, id) => `${id}, ${day}`).join(', ')})`,
      );
      const connection = await open(`${sandbox.db}?hive.mapred.mode=strict`);
      const run = (sql) => rowsOf(connection, sql);
      const table = await describeOn(connection, 'daily');
      const count = async (last) => {
        const { filter } = await resolveScope(connection, table, { last }, run);
        return `select count(*) from ${table.relation} where ${filter}`;
      };
      expect(await run(await count('all'))).toEqual([['4']]);
      expect(await run(await count(2))).toEqual([['2']]);
      const plan = (await run(`explain ${engine === 'hive' ? 'dependency' : ''} ${await count(2)}`)).join();
      if (engine === 'spark') expect(plan).toMatch(/PartitionFilters: \[[^\]]*2021-01-02,2021-01-03/);
      else {
        expect(plan.match(/(?<=@dt=)[^"]+/g)).toEqual(['2021-01-02', '2021-01-03']);
        await expect(run('select count(*) from daily')).rejects.toThrow('partition');
      }
    });

    onHive('counts rows, not stale statistics', async () => {
      await sandbox.createTable('stale', { n: 'int' }, [[1], [2]]);
      await sandbox.run(`alter table stale update statistics set ('numRows'='7')`);
      expect(await rowsOf(await open(sandbox.db), 'select count(*) from stale')).toEqual([['2']]);
    });

    onHive('does not take a declared key on trust, nor under a view', async () => {
      await sandbox.run(
        'create table declared (id int, primary key (id) disable novalidate rely) stored as orc',
        'insert into declared values (1), (1), (null)',
        'create view masked as select id from declared',
        'create view subquery as select 1 as id except select 2',
      );
      const connection = await open(sandbox.db);
      for (const [name, counts] of [
        ['declared', ['2', '1']],
        ['masked', ['2', '1']],
        ['subquery', ['1', '1']],
      ]) {
        const { relation } = await describeOn(connection, name);
        const groups = `select count(*), count(id) from (select id from ${relation} group by id) t`;
        expect(await rowsOf(connection, groups), name).toEqual([counts]);
      }
    });
  },
  ['spark', 'hive'],
);
