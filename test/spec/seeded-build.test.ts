import { appendFileSync, cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connect } from '../../src/connectors/connect.js';
import { spec } from '../../src/spec/write-spec.js';
import { keyprobe, root, scratchFolder } from '../support/cli.js';

/** Seeds a spec for the folder `data`, which `fill` is to make, and builds it with no edit. */
async function seedAndBuild(fill) {
  const cwd = scratchFolder();
  const data = join(cwd, 'data');
  mkdirSync(data);
  fill(data);
  const { leftOut } = await spec({ tables: [data], output: join(cwd, 'model.yaml') });
  async function build(sql) {
    const { status, stderr } = await keyprobe(['build', 'model.yaml', '--into', 'dwd.duckdb'], { cwd });
    expect(status, stderr).toBe(0);
    const connection = await connect({ db: join(cwd, 'dwd.duckdb') });
    return (await connection.query(sql).finally(() => connection.close())).rows;
  }
  return { data, leftOut, build };
}

const csv = (header, count, row) => [header, ...Array.from({ length: count }, (_, i) => row(i + 1)), ''].join('\n');

test('each order of the example finds the price of its day, and a changed row keeps its past', async () => {
  const { data, build } = await seedAndBuild((folder) =>
    cpSync(join(root, 'fixtures/shop'), folder, { recursive: true }),
  );
  const prices = `select order_id, price from fact_order_lines join dim_products p using (products_key)
    where p.product_id = 102 and order_id in (5001, 5013, 5024) order by 1`;
  const expected = [
    ['5001', '24.00'],
    ['5013', '27.50'],
    ['5024', '26.00'],
  ];
  expect(await build(prices)).toEqual(expected);
  const [header] = readFileSync(join(data, 'products.csv'), 'utf8').split('\n');
  writeFileSync(join(data, 'products.csv'), `${header}\n102,Chain,30.00,01,Y,2024-03-04 09:00:00\n`);
  expect(await build(prices)).toEqual(expected);
});

test('awkward names, links across types and a broken table need no edit', async () => {
  const { leftOut, build } = await seedAndBuild((folder) => {
    const files = {
      'users.csv': csv(
        'user_id,Users Key,Is Active,manager_id',
        40,
        (i) => `${i}.0,k${i % 7},${'YN'[i % 2]},${i > 4 ? (i % 4) + 1 : ''}`,
      ),
      'Time.csv': csv(
        'time_id,user_id,Seen,seen_date_key,"a""b"',
        120,
        (i) => `${i},${(i % 40) + 1},2024-03-01 08:00:00,${i % 9},x`,
      ),
      'refunds.csv': csv('refund_id,reason', 300, (i) => `${Math.min(i, 299)},r${i % 3}`),
    };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  });
  expect(leftOut).toEqual([expect.stringMatching(/^refunds .*broken/)]);
  const linked = 'select count(*), count(*) filter (is_active) from fact_time join dim_users using (users_key)';
  expect(await build(linked)).toEqual([['120', '60']]);
});

test('a key that looks like a decimal is its text', async () => {
  const { data, build } = await seedAndBuild((folder) =>
    writeFileSync(
      join(folder, 'releases.csv'),
      csv('version,stable', 30, (i) => `${i}.10,${i % 2}`),
    ),
  );
  appendFileSync(join(data, 'releases.csv'), '1.1,0\n');
  expect(await build('select count(distinct releases_key) from dim_releases')).toEqual([['31']]);
});
