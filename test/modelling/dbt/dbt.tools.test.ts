import { execFile } from 'node:child_process';
import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connect } from '../../../src/connectors/connect.js';
import { keyprobe, root, scratchFolder } from '../../support/cli.js';
import { describeEngines, testSetting } from '../../support/engines.js';

const executable = testSetting('DBT');

// A zone in which the day is not UTC's, and does not end during the tests.
const TZ = new Date().getUTCHours() >= 11 ? 'Pacific/Kiritimati' : 'Etc/GMT+12';

/** A spec in `folder`, built by dbt in one place and by keyprobe in another. */
function twins(folder, { output, generateFlags = [], buildFlags, read }) {
  const [spec, project] = [join(folder, 'model.yaml'), join(folder, 'project')];
  const succeed = async (args) => expect(await keyprobe(args, { env: { TZ } })).toMatchObject({ status: 0 });
  const profile = { dwd: { target: 'test', outputs: { test: { threads: 2, ...output } } } };
  writeFileSync(join(folder, 'profiles.yml'), JSON.stringify(profile));
  const env = { ...process.env, DO_NOT_TRACK: '1', DBT_PROFILES_DIR: folder, NO_COLOR: '1', TZ };
  const dbt = (...args) =>
    new Promise((resolve) =>
      execFile(executable, ['--no-send-anonymous-usage-stats', ...args], { cwd: project, env }, (error, stdout) =>
        resolve({ status: error?.code ?? 0, stdout }),
      ),
    );
  return {
    dbt,
    read,
    generate: () => succeed(['generate', spec, '--dbt', '-o', project, ...generateFlags]),
    /** Runs both, and expects the tables to be equal. */
    async buildBoth(tables, dbtArgs = ['build'], keyprobeArgs = []) {
      const result = await dbt(...dbtArgs);
      expect(result.status, result.stdout).toBe(0);
      await succeed(['build', spec, ...buildFlags, ...keyprobeArgs]);
      for (const table of tables) {
        const expected = await read('keyprobe', table);
        expect(expected.length, table).toBeGreaterThan(0);
        expect(await read('dbt', table), table).toEqual(expected);
      }
      return result.stdout;
    },
  };
}

function onDuckDb(folder) {
  const file = (side) => join(folder, `by_${side}.duckdb`);
  async function read(side, table) {
    const connection = await connect({ db: file(side) });
    try {
      return (await connection.query(`select * from "${table}" order by 1`)).rows;
    } finally {
      await connection.close();
    }
  }
  return twins(folder, {
    output: { type: 'duckdb', path: file('dbt') },
    buildFlags: ['--into', file('keyprobe')],
    read,
  });
}

function edit(path, change) {
  writeFileSync(path, change(readFileSync(path, 'utf8')));
}

function copyOfShop() {
  const folder = scratchFolder();
  cpSync(join(root, 'fixtures/shop'), folder, { recursive: true });
  return folder;
}

const shopTables = [
  ...['dim_product', 'dim_customer', 'fact_order', 'fact_order_line'],
  ...['dim_product_latest', 'dim_customer_latest', 'dim_date'],
];

describe.skipIf(!executable)('dbt-duckdb', () => {
  test('builds the shop as keyprobe does, keeps its history and publishes no broken load', async () => {
    const folder = copyOfShop();
    const shop = onDuckDb(folder);
    await shop.generate();
    expect(await shop.buildBoth([...shopTables, 'dim_time'])).toContain('WARN=0');

    edit(join(folder, 'products.csv'), (text) => text.replace(/^102,.*\n/gm, '').replace('Bell', 'Brass bell'));
    appendFileSync(join(folder, 'products.csv'), '102,Chain,30.00,07,Y,2025-01-04 08:00:00.5\n');
    edit(join(folder, 'customers.csv'), (text) => text.replace(/^.*20240301\n|^K010.*\n/gm, ''));
    appendFileSync(join(folder, 'customers.csv'), 'K010,Jun,Cork,20240304\n');
    expect(await shop.buildBoth(shopTables)).toContain('WARN=1');
    const products = await shop.read('dbt', 'dim_product');
    expect(products).toHaveLength(18);

    appendFileSync(join(folder, 'products.csv'), '107,Other pump,1.00,01,N,2024-02-12 09:00:00\n');
    expect(await shop.dbt('run')).toMatchObject({ status: 1, stdout: expect.stringContaining('a repeated key') });
    expect(await shop.read('dbt', 'dim_product')).toEqual(products);
  });

  test('loads the dates asked for, and changes keys only in a full refresh', async () => {
    const folder = copyOfShop();
    const shop = onDuckDb(folder);
    const only = ['--select', 'dim_customer'];
    await shop.generate();
    await shop.buildBoth(
      ['dim_customer'],
      ['run', ...only, '--vars', '{load_date: 2024-03-02}'],
      [...only, '--date', '2024-03-02'],
    );
    expect(await shop.read('dbt', 'dim_customer')).toHaveLength(9);

    edit(join(folder, 'model.yaml'), (text) =>
      text.replace('businessKey: [customer_id]', 'businessKey: [name]').replace(', maxOrphans: 0', ''),
    );
    await shop.generate();
    expect(await shop.dbt('run', ...only)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('keyprobe build'),
    });
    await shop.buildBoth(['dim_customer'], ['run', ...only, '--full-refresh'], [...only, '--full-refresh']);
  });

  test('goes on after keyprobe has applied a changed rule to its tables', async () => {
    const folder = copyOfShop();
    const shop = onDuckDb(folder);
    await shop.generate();
    await shop.buildBoth([], ['run']);
    edit(join(folder, 'model.yaml'), (text) => text.replace('in stock', 'on the shelf'));
    await shop.generate();
    const applied = await keyprobe(['build', join(folder, 'model.yaml'), '--into', join(folder, 'by_dbt.duckdb')]);
    expect(applied).toMatchObject({ status: 0 });
    await shop.buildBoth(shopTables, ['run']);
  });

  test('follows cycles, sets duplicates aside and keeps names and values as text', async () => {
    const folder = scratchFolder();
    const odd = `{{ 1 / 0 }} {% if %} {# it's "x" $y \\`;
    const heading = `"${odd.replaceAll('"', '""')}"`;
    const staff = join(folder, 'staff {0} $a.csv');
    writeFileSync(staff, `id,boss,team,${heading},dt\n1,,7,1,2021-01-01\n2,1,7,2,2021-01-01\n2,1,8,3,2021-01-01\n`);
    writeFileSync(join(folder, 'teams.csv'), `${heading},head\n7,2\n8,1\n`);
    const models = {
      员工: {
        source: 'staff {0} $a.csv',
        description: odd,
        businessKey: ['id'],
        history: { kind: 'snapshot', column: 'dt' },
        partition: 'dt',
        dedupe: { orderBy: ['team'] },
        foreignKeys: [
          { columns: ['boss'], model: '员工', as: 'boss' },
          { columns: ['team'], model: 'no' },
        ],
        columns: { [odd]: { description: odd, codes: { 1: odd, 2: "var('x')", 3: 'a\r\nb\n' } } },
      },
      no: {
        source: 'teams.csv',
        businessKey: [odd],
        history: { kind: 'snapshot' },
        foreignKeys: [{ columns: ['head'], model: '员工' }],
      },
    };
    writeFileSync(join(folder, 'model.yaml'), JSON.stringify({ version: 1, calendar: { country: 'CN' }, models }));
    const firm = onDuckDb(folder);
    const tables = ['员工', '员工_rejects', 'no', 'dim_date'];
    await firm.generate();
    expect(await firm.buildBoth(tables)).toContain('WARN=0');
    const { nodes } = JSON.parse(readFileSync(join(folder, 'project/target/manifest.json'), 'utf8'));
    expect(nodes['model.dwd.员工']).toMatchObject({ description: odd, columns: { [odd]: { description: odd } } });

    writeFileSync(staff, `id,boss,team,${heading},dt\n3,2,8,3,2021-01-02\n`);
    expect(await firm.buildBoth(tables)).toContain('WARN=0');
  });
});

describeEngines(
  'dbt',
  (sandbox) => {
    const types = { product_id: 'bigint', price: 'decimal(9,2)', updated_at: 'timestamp', ordered_at: 'timestamp' };

    async function loadShop(folder, suffix) {
      for (const name of ['products', 'customers', 'orders', 'order_lines']) {
        const lines = readFileSync(join(folder, `${name}.csv`), 'utf8')
          .trim()
          .split('\n');
        const [names, ...rows] = lines.map((line) => line.split(',').map((value) => value || null));
        const columns = Object.fromEntries(names.map((column) => [column, types[column] ?? 'varchar']));
        await sandbox.run(`drop table if exists ${name}_${suffix}`);
        await sandbox.createTable(`${name}_${suffix}`, columns, rows);
      }
    }

    test.skipIf(!executable).each(['hive', 'iceberg'])('builds the shop as keyprobe does in %s', async (catalog) => {
      const folder = copyOfShop();
      const schema = (side) => `${sandbox.schema}_${side}`;
      const place = (side) => `${catalog}.${schema(side)}`;
      onTestFinished(() =>
        sandbox.run(...['dbt', 'keyprobe'].map((side) => `drop schema if exists ${place(side)} cascade`)),
      );
      const { hostname: host, port, username: user } = new URL(sandbox.db);
      const shop = twins(folder, {
        output: {
          type: 'trino',
          method: 'none',
          host,
          port: Number(port),
          user,
          database: catalog,
          schema: schema('dbt'),
        },
        generateFlags: ['--dialect', 'trino', '--db', sandbox.db, '--into', place('dbt')],
        buildFlags: ['--db', sandbox.db, '--into', place('keyprobe')],
        read: (side, table) => sandbox.run(`select * from ${place(side)}.${table} order by 1`),
      });
      edit(join(folder, 'model.yaml'), (text) => text.replaceAll('.csv', `_${catalog}`));
      await loadShop(folder, catalog);
      await shop.generate();
      expect(await shop.buildBoth(shopTables)).toContain('WARN=0');

      // The source forgets a product's versions and a day's customers, and an earlier run died in a swap.
      edit(join(folder, 'products.csv'), (text) => text.replace(/^102,.*\n/gm, ''));
      appendFileSync(join(folder, 'products.csv'), '102,Chain,30.00,01,Y,2025-01-04 08:00:00.000501\n');
      edit(join(folder, 'customers.csv'), (text) => text.replace(/^.*20240301\n/gm, '').replace('Cork', 'Oslo'));
      await loadShop(folder, catalog);
      await sandbox.run(`alter table ${place('dbt')}.dim_product rename to ${place('dbt')}.dim_product__keyprobe_old`);
      await shop.buildBoth(shopTables, ['run']);

      await sandbox.run(`insert into products_${catalog} select * from products_${catalog}`);
      const broken = await shop.dbt('run', '--select', 'dim_product');
      expect(broken).toMatchObject({ status: 1, stdout: expect.stringContaining('a repeated key') });
      expect(await shop.read('dbt', 'dim_product')).toHaveLength(18);
    });
  },
  ['trino'],
);
