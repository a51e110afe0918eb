import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connect } from '../../src/connectors/connect.js';
import type { Connection } from '../../src/connectors/connection.js';
import { parseColumnType } from '../../src/dialects/column-type.js';
import { KeyprobeError, RunStopped } from '../../src/errors.js';
import { describeEngines } from '../support/engines.js';

const hostileTexts = [
  '',
  ' ',
  'NULL',
  '\\N',
  "it's",
  "''",
  '"quoted"',
  '`ticked`',
  'back\\slash\\',
  '\\n\\t\\u0041\\101\\%\\_',
  // biome-ignore lint/suspicious/noTemplateCurlyInString: Hive and Spark substitute these
  '${x} ${system:user.name} ${env:HOME} $$ $1',
  'two\nlines\r\nand\ta tab',
  'a\n-- no comment\nb',
  'a; select 1; -- b /* c */;',
  '? :name %s',
  '\u0001\u0002\u001a',
  '北京市，朝阳区',
  '😀 𠮷 é',
];

const hostileRows = [...hostileTexts, null].map((text, i) => [`${i}`, text]);

// Each row differs from its neighbour only where a careless driver rounds.
const exactRows = [
  [
    1,
    '9007199254740992',
    '1234567890123456789012345678.0123456788',
    '2021-01-01 08:00:00.123456',
    '2021-01-01',
    '张三',
  ],
  [2, '9007199254740993', '1234567890123456789012345678.0123456789', '2021-01-01 08:00:00.123457', '1969-12-31', ''],
  [3, '-9223372036854775808', '-0.0000000001', '2021-03-14 02:30:00.000001', '9999-12-31', ' '],
  [4, null, null, null, null, null],
];

describeEngines('the connector', (sandbox) => {
  const { dialect, engine } = sandbox;
  const onHiveServer = engine === 'hive' || engine === 'spark';
  let connection: Connection;
  const run = async (sql) => (await connection.query(sql)).rows;
  const describeTable = async (name) => connection.describe((await connection.locate([name], run))[0], run);
  const namesOf = async (patterns) => (await connection.locate(patterns, run)).map(({ name }) => name);

  /** The numbers from 0, as column `n`. */
  const numbers = (count) =>
    ({
      duckdb: `(select range as n from range(${count})) numbers`,
      spark: `(select id as n from range(${count})) numbers`,
      hive: `(select posexplode(split(space(${count - 1}), ' ')) as (n, blank)) numbers`,
      trino: `(select a * 1000 + b as n from unnest(sequence(0, ${count / 1000 - 1})) t(a), unnest(sequence(0, 999)) u(b)) numbers`,
    })[engine];

  beforeAll(async () => {
    const columns = {
      id: 'int',
      big: 'bigint',
      wide: 'decimal(38,10)',
      moment: 'timestamp',
      born: 'date',
      姓名: 'varchar',
    };
    await sandbox.createTable('exact_values', columns, exactRows);
    await sandbox.createTable('exact_empty', { order: 'int', 'unit price': 'double', "it's": 'boolean' }, []);
    await sandbox.createTable('hostile', { id: 'int', text: 'varchar' }, hostileRows);
    await sandbox.run('create view big_view as select id, big from exact_values');
    connection = await connect({ db: sandbox.db });
  });
  afterAll(() => connection?.close());

  test('says which engine it reached', () => {
    expect(connection.dialect.engine).toBe(engine);
  });

  test('gives stored values as exact text', async () => {
    const rows = await run('select * from exact_values order by id');
    // Trino reads a Hive table's timestamps to the nanosecond.
    expect(rows.map((row) => row.with(3, row[3]?.replace(/(\.\d{6})000$/, '$1') ?? null))).toEqual(
      exactRows.map(([id, ...rest]) => [`${id}`, ...rest]),
    );
  });

  test('gives values by position where names repeat', async () => {
    expect(await run("select id, id, 'x' as id2, true, false from exact_values where id = 2")).toEqual([
      ['2', '2', 'x', 'true', 'false'],
    ]);
  });

  test('gives no rows for an empty result', async () => {
    expect(await run('select * from exact_empty')).toEqual([]);
  });

  test('finds each stored value again by the literal of its text', async () => {
    const { columns, relation } = await describeTable('exact_values');
    const texts = columns.map(({ name, type }) => dialect.toText(dialect.name(name), type));
    const rows = await run(`select ${texts.join(', ')} from ${relation} order by 1`);
    expect(rows[3].slice(1)).toEqual(Array(5).fill(null));
    const matches = rows
      .slice(0, 3)
      .flatMap((row) =>
        columns.map(
          ({ name, type }, i) => `case when ${dialect.name(name)} = ${dialect.literal(row[i], type)} then 1 else 0 end`,
        ),
      );
    const found = await run(`select id, ${matches.join(', ')} from ${relation} order by id`);
    expect(found.map((row) => row.slice(1).join(''))).toEqual(
      [0, 1, 2, 3].map((row) => [0, 1, 2].map((probed) => (row === probed ? '111111' : '000000')).join('')),
    );
  });

  test('tells close values of other types apart, and reads their text back', async () => {
    const bytes = (hex) => (engine === 'trino' ? `from_hex('${hex}')` : `unhex('${hex}')`);
    const cases = [
      [engine === 'trino' ? 'varbinary' : 'binary', bytes('00ff5c27'), bytes('00fe5c27')],
      ['double', "cast('0.1' as double)", "cast('0.10000000000000002' as double)"],
      ['double', "cast('1e300' as double)", "cast('-1e-300' as double)"],
      ['boolean', 'true', 'false'],
    ];
    for (const [spelling, ...values] of cases) {
      const type = parseColumnType(spelling);
      const [texts] = await run(`select ${values.map((value) => dialect.toText(value, type)).join(', ')}`);
      expect(texts[0]).not.toBe(texts[1]);
      const equal = values.map((value, i) => `${value} = ${dialect.literal(texts[i], type)}`);
      expect(await run(`select ${equal.join(', ')}`), spelling).toEqual([['true', 'true']]);
    }
  });

  test('keeps any text as text', async () => {
    const unit = fc.constantFrom(...'\'"`\\{$};-/*%_0nu \n中😀');
    const texts = [...hostileTexts, ...fc.sample(fc.string({ unit, maxLength: 8 }), { seed: 1, numRuns: 100 })];
    expect(await run(`select ${texts.map((text) => dialect.string(text)).join(', ')}`)).toEqual([texts]);
  });

  test('stores any text and gives it back, apart from NULL', async () => {
    expect(await run(`select id, ${dialect.name('text')} from hostile order by id`)).toEqual(hostileRows);
  });

  test('keeps any name a name', async () => {
    // biome-ignore lint/suspicious/noTemplateCurlyInString: Hive and Spark substitute these
    const names = ['select', 'a b', 'a"b', 'a`b', "a'b", 'a;b', 'a--b', 'a\\b', '${x}', '订单号', '1st', 'a*'];
    const inner = names.map((name, i) => `${i} as ${dialect.name(name)}`).join(', ');
    expect(await run(`select ${names.map((name) => dialect.name(name)).join(', ')} from (select ${inner}) t`)).toEqual([
      names.map((_, i) => `${i}`),
    ]);
  });

  test('gives every row of a result of many pages', async () => {
    const rows = await run(`select n, case when n % 7 = 0 then null else n * 2 end from ${numbers(25_000)}`);
    expect(rows.toSorted((a, b) => a[0] - b[0])).toEqual(
      Array.from({ length: 25_000 }, (_, n) => [`${n}`, n % 7 === 0 ? null : `${n * 2}`]),
    );
  });

  test('gives overlapping calls their own answers', async () => {
    const ids = [1, 2, 3, 1, 2, 3];
    const answers = await Promise.all(ids.map((id) => run(`select big from exact_values where id = ${id}`)));
    expect(answers).toEqual(ids.map((id) => [[exactRows[id - 1][1]]]));
  });

  test.each([
    ['select missing_column from exact_values', /missing_column/],
    ['select * from missing_table', /missing_table/],
    ['selec 1', /selec/],
  ])('rejects %s with the engine’s message and no stack, and goes on', async (sql, cause) => {
    const error = await run(sql).catch((failure) => failure);
    expect(error).toBeInstanceOf(KeyprobeError);
    expect(error.message).toMatch(cause);
    expect(error.message).not.toMatch(/\n\s+at |org\.apache|io\.trino/);
    expect(await run('select 1')).toEqual([['1']]);
  });

  test('rejects an aborted call with the signal’s reason, and goes on', async () => {
    const reason = new RunStopped('interrupt', 'Stopped.');
    await expect(connection.query('select 1', AbortSignal.abort(reason))).rejects.toBe(reason);
    const endless = onHiveServer
      ? "select reflect('java.lang.Thread', 'sleep', cast(id * 20000 as bigint)) from exact_values order by 1"
      : `select sum(x.n + y.n * numbers.n) from (select n from ${numbers(100_000)}) x, (select n from ${numbers(100_000)}) y, ${numbers(100_000)}`;
    const controller = new AbortController();
    setTimeout(() => controller.abort(reason), 1000);
    await expect(connection.query(endless, controller.signal)).rejects.toBe(reason);
    expect(await run('select 1')).toEqual([['1']]);
  });

  test('locates tables and views by name, pattern or schema', async () => {
    expect(await namesOf(['exact_*'])).toEqual(['exact_empty', 'exact_values']);
    expect(await namesOf(['EXACT_VALUES', 'big_view'])).toEqual(['exact_values', 'big_view']);
    expect(await namesOf([])).toEqual(expect.arrayContaining(['big_view', 'exact_empty', 'exact_values']));
    expect(await namesOf([`${engine === 'duckdb' ? 'main' : sandbox.schema}.exact_values`])).toEqual(['exact_values']);
  });

  test('names the nearest table to a typo, and says when a pattern matches none', async () => {
    await expect(namesOf(['exact_valeus'])).rejects.toThrow('Did you mean "exact_values"?');
    await expect(namesOf(['ods_*'])).rejects.toThrow('matches "ods_*"');
    await expect(namesOf(['missing_schema.t'])).rejects.toThrow('missing_schema');
  });

  test('describes columns in their order, with their types', async () => {
    const kindsOf = async (name) =>
      (await describeTable(name)).columns.map(({ name, type }) => `${name}: ${type.kind}`);
    const table = await describeTable('exact_values');
    expect(table.partitionColumns).toEqual([]);
    expect(table.columns[2].type).toMatchObject({ precision: 38, scale: 10 });
    expect(await kindsOf('exact_values')).toEqual([
      'id: integer',
      'big: integer',
      'wide: decimal',
      'moment: timestamp',
      'born: date',
      '姓名: text',
    ]);
    expect(await kindsOf('exact_empty')).toEqual(['order: integer', 'unit price: float', "it's: boolean"]);
  });

  test('reads a view through its relation, under an alias', async () => {
    const { relation, columns } = await describeTable('big_view');
    expect(columns.map(({ name }) => name)).toEqual(['id', 'big']);
    expect(await run(`select v.big from ${relation} v where v.id = 2`)).toEqual([['9007199254740993']]);
  });

  test('sees what it has written, also in a table that it read before', async () => {
    const writer = await connect({
      db: engine === 'duckdb' ? `${sandbox.folder}/written.duckdb` : sandbox.db,
      writable: true,
    });
    try {
      const read = async () => (await writer.query('select n from written')).rows.flat().sort();
      await writer.execute(`create table written ${engine === 'spark' ? 'using parquet ' : ''}as select 1 as n`);
      expect(await read()).toEqual(['1']);
      await writer.execute('insert into written values (2)');
      expect(await read()).toEqual(['1', '2']);
      expect((await writer.execute('select n from written where n = 2')).rows).toEqual([['2']]);
    } finally {
      await writer.close();
    }
  });
});
