import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { resolveScope } from '../../src/probes/scope.js';
import { describeEngines } from '../support/engines.js';
import { open } from '../trino/support.js';

const dates = [
  '2020-12-28',
  '2020-12-29',
  '2020-12-30',
  '2020-12-31',
  ...[1, 2, 3, 4, 5].map((day) => `2021-01-0${day}`),
];

describeEngines('the scope of a partitioned table', (sandbox) => {
  const { engine } = sandbox;
  const onFiles = engine === 'duckdb';
  const text = engine === 'hive' || engine === 'spark' ? 'string' : 'varchar';
  const layouts = {
    by_text: [text, (date) => date],
    by_date: ['date', (date) => date],
    by_number: ['int', (date) => date.replaceAll('-', '')],
  };

  /** Row 0 stands in the NULL partition, and row n in the nth date. */
  function create(name, type, spell) {
    const values = ['null', ...dates.map((date) => `'${spell(date)}'`)];
    const rows = values.map((value, id) => `select ${id} as id, cast(${value} as ${type}) as dt`).join(' union all ');
    return {
      duckdb: [`copy (${rows}) to '${join(sandbox.folder, name)}' (format parquet, partition_by (dt))`],
      trino: [`create table ${name} with (partitioned_by = array['dt']) as ${rows}`],
      spark: [`create table ${name} using parquet partitioned by (dt) as ${rows}`],
      hive: [
        `create table ${name} (id int) partitioned by (dt ${type}) stored as parquet`,
        `insert into ${name} values ${values.map((value, id) => `(${id}, ${value})`)}`,
      ],
    }[engine];
  }

  beforeAll(() =>
    sandbox.run(
      ...Object.entries(layouts).flatMap(([name, layout]) => create(name, ...layout)),
      ...(onFiles ? [] : ['create view a_view as select id, dt from by_text']),
    ),
  );

  /** Opens the engine so that it refuses a scan with no partition filter, where it can. */
  async function openStrict() {
    const strictTrino = `${sandbox.db}?sessionProperties=hive.query_partition_filter_required:true`;
    const opened = await open({ trino: strictTrino, hive: sandbox.db, spark: sandbox.db }[engine], {
      writable: !onFiles,
    });
    if (engine === 'hive') await opened.connection.execute('set hive.strict.checks.no.partition.filter=true');
    const read = async (sql) => (await opened.connection.execute(sql)).rows;
    const scoped = async (name, options) => {
      const table = await opened.describe(onFiles ? join(sandbox.folder, name) : name);
      const { scope, filter = 'true' } = await resolveScope(opened.connection, table, options, opened.run);
      const ids = (await read(`select id from ${table.relation} t where ${filter}`)).flat().map(Number).sort();
      return { scope, ids };
    };
    return { read, scoped };
  }

  test.each(Object.keys(layouts))('%s: the newest dates, or all with the NULL partition', async (name) => {
    const { scoped } = await openStrict();
    const whole = { scope: { wholeTable: true }, ids: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] };
    const [from, to] = dates.slice(-2).map(layouts[name][1]);
    expect(await scoped(name, { last: 'all', defaultLast: 7 })).toEqual(whole);
    expect(await scoped(name, { last: 2 })).toEqual({
      scope: { wholeTable: false, partitions: { column: 'dt', scanned: 2, total: 10, from, to } },
      ids: [8, 9],
    });
    expect((await scoped(name, { defaultLast: 7 })).ids).toEqual(onFiles ? whole.ids : [3, 4, 5, 6, 7, 8, 9]);
  });

  test('a row filter reaches old dates', async () => {
    const { scoped } = await openStrict();
    const where = 'id = 1 or id = 9 -- the first and the last';
    expect(await scoped('by_text', { where, defaultLast: 7 })).toEqual({
      scope: { wholeTable: false, where },
      ids: [1, 9],
    });
    expect((await scoped('by_text', { where, last: 1 })).ids).toEqual([9]);
  });

  test.runIf(engine === 'trino' || engine === 'hive')('the engine does refuse a scan with no filter', async () => {
    await expect((await openStrict()).read('select id from by_text')).rejects.toThrow(/partition/i);
  });

  test.skipIf(onFiles)('a view has no partitions, so --last leaves it as it is', async () => {
    const where = "dt <= '2020-12-29'";
    const { scoped } = await openStrict();
    expect(await scoped('a_view', { where, last: 1 })).toEqual({ scope: { wholeTable: false, where }, ids: [1, 2] });
  });
});
