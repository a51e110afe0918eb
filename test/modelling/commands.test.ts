import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { connect } from '../../src/connectors/connect.js';
import { generate } from '../../src/modelling/generate/generate.js';
import { keyprobe, scratchFolder } from '../support/cli.js';
import { libraryModels, librarySources } from './library.js';
import { fileProject, keyOf, statementsOf, writeSpec } from './support.js';

const shop = { dim_shop: { source: 'shop.csv', businessKey: ['id'], history: { kind: 'versions', column: 'since' } } };

describe('keyprobe build', () => {
  test('exits 0 when built, 1 at a failing key and 2 at a value that it cannot read', async () => {
    const { folder, into, write, run } = fileProject();
    const build = (...flags) =>
      keyprobe(['build', writeSpec(folder, shop), '--into', into, ...flags], { env: { TZ: 'Asia/Shanghai' } });

    write('shop.csv', 'id,since', '1,2024-01-01T02:00:00+08:00');
    const built = await build('-o', join(folder, 'report.json'));
    write('shop.csv', 'id,since', '2,2024-01-02', '2,2024-01-02');
    const repeated = await build('--format', 'json');
    write('shop.csv', 'id,since', '3,yesterday');
    const unread = await build();

    expect([built.status, repeated.status, unread.status]).toEqual([0, 1, 2]);
    expect(built.stdout).toContain('dim_shop: 1 row');
    expect(JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8'))).toMatchObject({
      version: 1,
      status: 'built',
    });
    expect(JSON.parse(repeated.stdout).models).toMatchObject([{ status: 'failed', duplicateRows: 1 }]);
    expect(unread.stderr).toContain('such as "yesterday"');
    expect(await run('select shop_key from dim_shop')).toEqual([keyOf('1', '2023-12-31 18:00:00')]);
  });

  test('does not write its report over a source', async () => {
    const { folder, into, write } = fileProject();
    write('shop.csv', 'id,since', '1,2024-01-01');

    const result = await keyprobe(['build', writeSpec(folder, shop), '--into', into, '-o', join(folder, 'shop.csv')]);

    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('is an input of this run') });
    expect(
      (await keyprobe(['build', join(folder, 'model.yaml'), '--into', into, '-o', join(folder, 'old.duckdb')])).stderr,
    ).toContain('names no format');
  });
});

describe('keyprobe generate', () => {
  const typed = Object.fromEntries(
    Object.entries(libraryModels).map(([name, model]) => {
      const columns = Object.entries(librarySources[model.source][0]).map(([column, type]) => [
        column,
        { type, ...model.columns?.[column] },
      ]);
      return [name, { ...model, columns: Object.fromEntries(columns) }];
    }),
  );

  test.each(['duckdb', 'trino', 'hive', 'spark'])('writes %s SQL with no connection', async (dialect) => {
    const { files } = await generate({ spec: writeSpec(scratchFolder(), typed), dialect });

    expect(files.map(({ path }) => path)).toEqual(['1_create_tables.sql', '2_full_load.sql', '3_daily_load.sql']);
    await expect(`${files[0].content}\n${files[2].content}`).toMatchFileSnapshot(`snapshots/${dialect}.sql`);
  });

  test('says how to get the types that a spec lacks', async () => {
    const result = await keyprobe(['generate', writeSpec(scratchFolder(), libraryModels), '--dialect', 'hive']);

    expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(/gives no type for "title".*--db/) });
  });

  test('writes files that publish no bad key, even in a client that goes on after an error', async () => {
    const { folder, into, write, run } = fileProject();
    write('shop.csv', 'id,since', '1,2024-01-01');
    const { files } = await generate({ spec: writeSpec(folder, shop), dialect: 'duckdb' });
    await run(files[0].content, files[1].content);
    write('shop.csv', 'id,since', '2,2024-01-01', '2,2024-01-01');

    const connection = await connect({ db: into, writable: true });
    for (const sql of statementsOf(files[1].content)) await connection.execute(sql).catch(() => undefined);
    await connection.close();

    expect(await run('select id from dim_shop')).toEqual(['1']);
  });

  test('writes files that refuse tables of an earlier spec', async () => {
    const { folder, write, run, build } = fileProject();
    write('shop.csv', 'id,since', '1,2024-01-01');
    await build(shop);

    const { files } = await generate({
      spec: writeSpec(folder, { dim_shop: { source: 'shop.csv', businessKey: ['id'] } }),
      dialect: 'duckdb',
    });

    await expect(run(files[1].content)).rejects.toThrow(/not as this spec builds it/);
  });
});
