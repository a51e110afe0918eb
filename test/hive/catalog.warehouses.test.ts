import { afterAll, beforeAll, expect, test } from 'vitest';
import { connect } from '../../src/connectors/connect.js';
import type { Connection } from '../../src/connectors/connection.js';
import { describeEngines } from '../support/engines.js';

const cities = ['a/b=c%20 北京', "it's: #1?", 'null'];
const longComment = `订单 "quoted" back\\slash\n${'x'.repeat(3000)}`;
const wideStruct = `struct<${Array.from({ length: 30 }, (_, i) => `f${i}:int`).join(',')}>`;

describeEngines(
  'the catalog',
  (sandbox) => {
    const { dialect, engine } = sandbox;
    const text = dialect.string;
    let connection: Connection;
    const asked = [];
    async function run(sql) {
      asked.push(sql);
      return (await connection.query(sql)).rows;
    }
    const describeTable = (source) => connection.describe({ name: source, source }, run);

    beforeAll(async () => {
      const partitionBy = engine === 'hive' ? ['set hive.exec.dynamic.partition.mode=nonstrict'] : [];
      const places = [
        ...cities.map((city) => `date '2021-01-01', ${text(city)}`),
        'cast(null as date), cast(null as string)',
      ];
      await sandbox.run(
        `create table visits (id bigint comment '编号', code char(5) comment ${text('two\nlines')}, \`单价\` decimal(9,2), comment varchar(3))
           comment ${text(longComment)} partitioned by (dt date comment 'load date', city string) stored as parquet`,
        ...partitionBy,
        `insert into visits partition (dt, city) ${places.map((place, i) => `select ${i}, 'a', 1, 'b', ${place}`).join(' union all ')}`,
        `create table nested (s ${wideStruct}, m map<int,array<date>>) stored as parquet`,
        "create view recent comment 'a view' as select id, dt from visits",
      );
      connection = await connect({ db: sandbox.db });
    });
    afterAll(() => connection?.close());

    test('tells columns, comments and partitioning in one query', async () => {
      asked.length = 0;
      const table = await describeTable('visits');
      expect(asked).toHaveLength(1);
      expect(table.columns.map(({ name, type, comment }) => [name, type.sql, comment])).toEqual([
        ['id', 'bigint', '编号'],
        ['code', 'char(5)', 'two\nlines'],
        ['单价', 'decimal(9,2)', undefined],
        ['comment', 'varchar(3)', undefined],
        ['dt', 'date', 'load date'],
        ['city', 'string', undefined],
      ]);
      expect(table.partitionColumns).toEqual([{ name: 'dt' }, { name: 'city' }]);
      expect(table.comment).toBe(longComment);
    });

    test('gives nested types whole, under a quoted and qualified name', async () => {
      const table = await describeTable(`${dialect.name(sandbox.schema)}.${dialect.name('nested')}`);
      expect(table.columns.map(({ type }) => type)).toEqual([
        { kind: 'nested', sql: wideStruct },
        { kind: 'nested', sql: 'map<int,array<date>>' },
      ]);
      expect(table.comment).toBeUndefined();
    });

    test('describes a view, which has no partitions of its own', async () => {
      const view = await describeTable('recent');
      expect(view).toMatchObject({
        columns: [{ name: 'id' }, { name: 'dt' }],
        partitionColumns: [],
        comment: 'a view',
      });
      expect(await connection.listPartitions(view, run)).toEqual([]);
    });

    test('lists partitions with their values unescaped, and the NULL partition as NULL', async () => {
      const partitions = await connection.listPartitions(await describeTable('visits'), run);
      expect(partitions.sort()).toEqual([...cities.map((city) => ['2021-01-01', city]), [null, null]].sort());
    });

    test.runIf(engine === 'spark')('finds partitions that the metastore does not hold', async () => {
      await sandbox.run(
        'set spark.sql.hive.manageFilesourcePartitions=false',
        "create table unlisted using parquet partitioned by (dt) as select 1 as id, date '2021-01-02' as dt",
      );
      expect(await connection.listPartitions(await describeTable('unlisted'), run)).toEqual([['2021-01-02']]);
    });
  },
  ['spark', 'hive'],
);
