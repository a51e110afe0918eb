import { beforeAll, expect, test } from 'vitest';
import { libraryModels, librarySources } from './library.js';
import { describeBuilds, faultsOf, keyOf, statementsOf } from './support.js';

const loansQuery = `
  select loan_id, item, cast(fee * 100 as integer), town, lent_at_date_key, lent_at_time_key, d.year, t.hour
  from @fact_loan f
  left join @dim_book b on b.book_key = f.book_key
  left join @dim_reader r on r.reader_key = f.reader_key
  left join @dim_date d on d.date_key = f.lent_at_date_key
  left join @dim_time t on t.time_key = f.lent_at_time_key`;

const loans = [
  '12|3|300|Leeds|20240229|141500|2024|14',
  '12|4|400|York|20240227|7|2024|0',
  '13|1|NULL|NULL|20240301|0|2024|0',
  '14|1|300|Hull|NULL|NULL|NULL|NULL',
  '1|23|250|Leeds|20240229|141459|2024|14',
];

describeBuilds('the library example', ({ sandbox, source, build, generate, select, catalog }) => {
  const runScript = (file, day = '') => sandbox.run(...statementsOf(file.content.replaceAll(/\$\{load_date\}/g, day)));
  let files = [];

  beforeAll(async () => {
    for (const [name, [columns, rows]] of Object.entries(librarySources))
      await sandbox.createTable(name, columns, rows);
    files = await generate(libraryModels);
  });

  test('the generated files build it when they are run in order', async () => {
    const [create, full] = files;
    await runScript(create);
    await runScript(full);

    expect(await select(loansQuery)).toEqual(loans);
    expect(
      await select('select book_id, title, state, original_state, rare, original_rare from @dim_book_latest'),
    ).toEqual([
      "1|Ada's Notes|on shelf|01|false|0",
      "2|红楼梦|binder's|02|true|1",
      '3|Atlas|07|07|false|2',
      '4|Poems|NULL|NULL|false|NULL',
    ]);
    expect(await select('select reader_key, town from @dim_reader_latest')).toEqual([
      `${keyOf('7', '2024-03-01')}|Hull`,
    ]);
  });

  test('build takes over those tables, changes nothing and reports the counts', async () => {
    const report = await build(libraryModels);

    expect(await select(loansQuery)).toEqual(loans);
    expect(report.models).toMatchObject([
      {
        name: 'dim_book',
        rows: 5,
        changes: [],
        columns: [
          { name: 'state', unlabelledRows: 1 },
          { name: 'rare', thirdValueRows: 1 },
        ],
      },
      { name: 'dim_reader', rows: 3, changes: [] },
      { name: 'fact_loan', rows: 5, changes: [], foreignKeys: [{ orphanRows: 1 }, { orphanRows: 0 }] },
    ]);
  });

  test.runIf(catalog === 'iceberg')('the files stop where the source would be read to the millisecond', async () => {
    const coarse = files[1].content.replace("'NANOSECONDS'", "'MILLISECONDS'");

    await expect(runScript({ content: coarse })).rejects.toThrow(/only to the millisecond/);
  });

  test('a repeated key stops both the daily file and build, and no model is published', async () => {
    const [columns, rows] = librarySources.loan;
    await source('loan', columns, [...rows, rows[0]]);
    await source('reader', librarySources.reader[0], [['9', 'Bath', '20240302']]);

    await expect(runScript(files[2], '2024-03-02')).rejects.toThrow(/repeated key|ASSERT_TRUE/);
    const report = await build(libraryModels, { select: ['fact_loan', 'dim_reader'] });

    expect(report.models.map(({ status }) => status)).toEqual(['valid', 'failed']);
    expect(faultsOf(report)).toEqual([
      expect.stringMatching(/1 row with a repeated key \(loan_id, item\), such as "1, 23"/),
    ]);
    expect(await select('select count(*) from @dim_reader union all select count(*) from @fact_loan')).toEqual([
      '3',
      '5',
    ]);
  });
});
