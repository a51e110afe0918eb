import { beforeAll, expect, test } from 'vitest';
import { describeEngines } from '../support/engines.js';
import { newSource, open, queriesOf } from './support.js';

describeEngines(
  'a connection',
  (sandbox) => {
    beforeAll(() =>
      sandbox.run(
        `create table orders (id bigint comment 'Order''s 编号', "a ""b""" decimal(38, 2), hour int, dt varchar)
         comment 'One row\nper order' with (partitioned_by = array['hour', 'dt'])`,
        "insert into orders values (1, 1, 8, '2021-01-01'), (2, 2, null, 'a/b=c')",
        'create table order_lines (id bigint)',
        'create table "订单" (id bigint)',
        'create view recent as select id from orders',
      ),
    );

    test('gives every value as exact text', async () => {
      const { run } = await open(sandbox.db);
      const values = {
        '9007199254740993': '9007199254740993',
        '-9223372036854775808': '-9223372036854775808',
        "decimal '12345678901234567890123456789.100'": '12345678901234567890123456789.100',
        '0.1e0 + 0.2e0': '0.30000000000000004',
        'nan()': 'NaN',
        true: 'true',
        "timestamp '2021-01-01 08:00:00.123456789'": '2021-01-01 08:00:00.123456789',
        '\'中 "12" \\ 😀\'': '中 "12" \\ 😀',
        'array[9007199254740993, null]': '["9007199254740993",null]',
        'current_timezone()': 'UTC',
        null: null,
      };
      expect(await run(`select ${Object.keys(values).join(', ')};\n`)).toEqual([Object.values(values)]);
    });

    test('keeps the microseconds of a Hive table, and reads views made at another precision', async () => {
      await sandbox.createTable('times', { at: 'timestamp' }, [
        ['2021-01-01 08:00:00.000001'],
        ['2021-01-01 08:00:00.000002'],
      ]);
      await sandbox.run('create view times_view as select * from times');
      const { run } = await open(sandbox.db);
      expect(await run('select count(distinct at) from times')).toEqual([['2']]);
      // Trino reads a view's tables at the server's own precision, whatever the session says.
      expect(await run('select count(at), count(distinct at) from times_view')).toEqual([['2', '1']]);
      const chosen = await open(`${sandbox.db}?sessionProperties=hive.timestamp_precision:MILLISECONDS`);
      expect(await chosen.run('select count(distinct at) from times')).toEqual([['1']]);
    });

    test('fails on an error that comes after rows', async () => {
      const { run } = await open(sandbox.db);
      const sql = 'select l_comment, 1 / (l_orderkey - 60000) from tpch.tiny.lineitem';
      await expect(run(sql)).rejects.toThrow('Trino: Division by zero');
    });

    test('keeps its other session properties through SET and RESET SESSION', async () => {
      const { connection, run } = await open(`${sandbox.db}?sessionProperties=query_priority:7`);
      const shown = async () => Object.fromEntries(await run('show session'));
      await connection.execute("set session query_max_cpu_time = '1 h'");
      expect(await shown()).toMatchObject({
        query_priority: '7',
        query_max_cpu_time: '1 h',
        'hive.timestamp_precision': 'NANOSECONDS',
      });
      await connection.execute('reset session query_priority');
      expect(await shown()).toMatchObject({ query_priority: '1', query_max_cpu_time: '1 h' });
    });

    test('passes a session property on as it is written', async () => {
      const url = `${sandbox.db}?sessionProperties=execution_policy:a,b c+d`;
      await expect(open(url)).rejects.toThrow('No execution policy a,b c+d');
    });

    test('tags its queries and counts what they read', async () => {
      const source = newSource();
      const { connection } = await open(`${sandbox.db}?source=${source}`);
      const { rowsRead, bytesRead } = await connection.query('select sum(id) from orders');
      expect(rowsRead).toBe(2);
      expect(bytesRead).toBeGreaterThan(0);
      expect(await queriesOf(sandbox, source)).toContain('select sum(id) from orders');
    });

    test('runs queries side by side', async () => {
      const { run } = await open(sandbox.db);
      const numbers = ['1', '2', '3', '4', '5', '6'];
      expect((await Promise.all(numbers.map((number) => run(`select ${number}`)))).flat(2)).toEqual(numbers);
    });

    test('locates names, qualified names and patterns', async () => {
      const { connection, run, sent } = await open(sandbox.db);
      const locate = async (...patterns) => (await connection.locate(patterns, run)).map(({ source }) => source);
      expect(await locate('ORDERS', `${sandbox.schema}.recent`, '订单')).toEqual(['orders', 'recent', '订单']);
      expect(sent, 'the schema is not listed').toEqual([expect.stringContaining('table_name in')]);
      expect(await locate('order*', 'orders', 'tpch.tiny.nat?on')).toEqual([
        'order_lines',
        'orders',
        'tpch.tiny.nation',
      ]);
      expect(await locate()).toEqual(expect.arrayContaining(['orders', 'recent', '订单']));
      await expect(locate('ordrs')).rejects.toThrow('Did you mean "orders"');
      await expect(locate('tpch.tny.nation')).rejects.toThrow('Did you mean "tiny"');
      await expect(locate('tpchh.tiny.nation')).rejects.toThrow('Did you mean "tpch"');
    });

    test('reaches a schema whose name no header can hold', async () => {
      const schema = `${sandbox.schema}_仓库`;
      await sandbox.run(`create schema memory."${schema}"`, `create table memory."${schema}".t (id int)`);
      try {
        const { describe } = await open(sandbox.db.replace(/\/[^/]+\/[^/]+$/, `/memory/${schema}`));
        expect((await describe('t')).columns).toHaveLength(1);
      } finally {
        await sandbox.run(`drop table memory."${schema}".t`, `drop schema memory."${schema}"`);
      }
    });

    test('describes a table in one query, and lists its partitions', async () => {
      const { connection, run, sent } = await open(sandbox.db);
      const table = await connection.describe({ name: 'orders', source: 'orders' }, run);
      expect(sent).toHaveLength(1);
      expect(table).toMatchObject({
        comment: 'One row\nper order',
        columns: [
          { name: 'id', comment: "Order's 编号", type: { kind: 'integer' } },
          { name: 'a "b"', type: { kind: 'decimal', precision: 38, scale: 2 } },
          { name: 'hour' },
          { name: 'dt' },
        ],
        partitionColumns: [{ name: 'hour' }, { name: 'dt' }],
      });
      expect((await connection.listPartitions(table, run)).sort()).toEqual([
        [null, 'a/b=c'],
        ['8', '2021-01-01'],
      ]);
    });

    test('serves a user who may set no session property and not read $partitions', async () => {
      await sandbox.run('create table stamped (at timestamp(6))', 'create table secret_pay (id int)');
      const limited = sandbox.db.replace(/\/\/[^@]*@/, '//limited@');
      const { connection, describe, run } = await open(limited, { timeoutSeconds: 600 });
      expect(await connection.listPartitions(await describe('orders'), run)).toHaveLength(2);
      expect((await describe('stamped')).notes).toEqual([expect.stringContaining('may round timestamps')]);
      await expect(connection.describe({ name: 'pay', source: 'secret_pay' }, run)).rejects.toThrow('Access Denied');
    });

    test('describes a view, and says why a table cannot be described', async () => {
      const { connection, describe, run } = await open(sandbox.db);
      expect(await describe('recent')).toMatchObject({ columns: [{ name: 'id' }], partitionColumns: [] });
      await expect(connection.describe({ name: 'gone', source: 'gone' }, run)).rejects.toThrow('does not exist');
    });
  },
  ['trino'],
);
