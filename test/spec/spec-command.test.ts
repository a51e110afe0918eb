import { appendFileSync, cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exitCodeOf } from '../../src/result/exit-code.js';
import { checkSpec } from '../../src/spec/check-spec.js';
import { readSpec } from '../../src/spec/read-spec.js';
import { spec } from '../../src/spec/write-spec.js';
import { keyprobe, root, scratchFolder } from '../support/cli.js';

/** A folder whose `data` holds the example's CSV files. */
function shopFolder() {
  const cwd = scratchFolder();
  cpSync(join(root, 'fixtures/shop'), join(cwd, 'data'), {
    recursive: true,
    filter: (path) => !path.endsWith('.yaml'),
  });
  return { cwd, run: (...args) => keyprobe(args, { cwd }), read: (path) => readFileSync(join(cwd, path), 'utf8') };
}

describe('keyprobe spec', () => {
  test('seeds the example, from files or from their report, and the spec passes its check', async () => {
    const { cwd, run, read } = shopFolder();
    expect(await run('spec', 'data', '-o', 'specs/model.yaml')).toMatchObject({ status: 0, stdout: '' });
    const { models } = await readSpec(join(cwd, 'specs/model.yaml'));
    expect(
      models.map(({ name, source, businessKey, history, partition, foreignKeys }) => [
        name,
        source,
        businessKey,
        history,
        partition,
        foreignKeys.map(({ model }) => model),
      ]),
    ).toEqual([
      ['dim_customers', '../data/customers.csv', ['customer_id'], { kind: 'snapshot', column: 'dt' }, 'dt', []],
      [
        'fact_order_lines',
        '../data/order_lines.csv',
        ['order_id', 'line_no'],
        { kind: 'snapshot' },
        undefined,
        ['fact_orders', 'dim_products'],
      ],
      ['fact_orders', '../data/orders.csv', ['order_id'], { kind: 'snapshot' }, undefined, ['dim_customers']],
      [
        'dim_products',
        '../data/products.csv',
        ['product_id'],
        { kind: 'versions', column: 'updated_at' },
        undefined,
        [],
      ],
    ]);
    expect((await run('check', '--spec', 'specs/model.yaml')).status).toBe(0);
    await run('profile', 'data', '-o', 'report.json');
    await run('spec', '--from-report', 'report.json', '-o', 'specs/again.yaml');
    expect(read('specs/again.yaml')).toBe(read('specs/model.yaml'));
  });

  test('prints the spec where no output is named, without values if asked', async () => {
    const { status, stdout } = await shopFolder().run('spec', 'data/customers.csv', '--no-values');
    expect([status, stdout.includes('source: data/customers.csv'), /Ghent|2024030/.test(stdout)]).toEqual([
      0,
      true,
      false,
    ]);
  });

  test('reports drift and leaves the file alone', async () => {
    const { cwd, run } = shopFolder();
    await run('spec', 'data/orders.csv', '-o', 'model.yaml');
    const before = statSync(join(cwd, 'model.yaml'));
    appendFileSync(join(cwd, 'data/orders.csv'), '5001,K001,3,2024-03-04 10:00:00\n');
    const { status, stderr } = await run('spec', 'data/orders.csv', '-o', 'model.yaml');
    expect([status, stderr]).toEqual([
      0,
      expect.stringMatching(/Drift in fact_orders: its key is order_id.*unchanged/s),
    ]);
    expect(statSync(join(cwd, 'model.yaml'))).toMatchObject({ ino: before.ino, mtimeMs: before.mtimeMs });
  });

  test('writes the other tables where one cannot be read, and adds that one later', async () => {
    const { cwd, run, read } = shopFolder();
    writeFileSync(join(cwd, 'data/stores.csv'), 'store_id,name\n1,a\n2,b,c\n');
    expect((await run('spec', 'data', '-o', 'specs/model.yaml')).status).toBe(2);
    expect(read('specs/model.yaml')).toMatch(/dim_stores is left out: it could not be read/);
    writeFileSync(join(cwd, 'data/stores.csv'), 'store_id,name\n1,a\n2,b\n');
    await run('spec', 'data', '-o', 'specs/model.yaml');
    expect(read('specs/model.yaml')).not.toMatch(/left out/);
    expect((await readSpec(join(cwd, 'specs/model.yaml'))).models).toHaveLength(5);
  });

  test.each([
    ['an input', 'data/orders.csv', /is an input|not a valid spec/],
    ['a file that is no spec', 'notes.yaml', /not a valid spec.*notes.yaml:1:1/s],
  ])('does not write over %s', async (_, output, message) => {
    const { cwd, read } = shopFolder();
    writeFileSync(join(cwd, 'notes.yaml'), 'todo: call the supplier\n');
    const before = read(output);
    await expect(spec({ tables: [join(cwd, 'data')], output: join(cwd, output) })).rejects.toThrow(message);
    expect([read(output), readdirSync(cwd)]).toEqual([before, ['data', 'notes.yaml']]);
  });
});

describe('checking a spec', () => {
  async function exitOf(rows, fields) {
    const folder = join(scratchFolder(), 'a folder');
    mkdirSync(folder);
    writeFileSync(join(folder, 'a.csv'), ['id,up,changed,dt', ...rows, ''].join('\n'));
    writeFileSync(
      join(folder, 'model.yaml'),
      `version: 1\nmodels:\n  a: { source: a.csv, businessKey: [id], ${fields} }\n`,
    );
    return exitCodeOf(await checkSpec(join(folder, 'model.yaml')));
  }

  const versions = 'history: { kind: versions, column: changed }';
  const daily = `${versions}, partition: dt, dedupe: { orderBy: up }`;
  const first = '1,1,2024-03-01 08:00:00,20240301';
  const orphan = '2,9,2024-03-01 08:00:00,20240301';
  const link = (limit) => `foreignKeys: [{ columns: [up], model: a, as: up, ${limit} }]`;

  test.each([
    ['two versions', 0, [first, '1,1,2024-03-02 08:00:00,20240302'], versions],
    ['two versions and no history', 1, [first, '1,1,2024-03-02 08:00:00,20240302'], ''],
    ['one version in two load dates', 0, [first, '1,1,2024-03-01 08:00:00,20240302'], `${versions}, partition: dt`],
    ['two copies that differ', 1, [first, '1,2,2024-03-01 08:00:00,20240302'], `${versions}, partition: dt`],
    ['a repeat in one load date', 1, [first, first], `${versions}, partition: dt`],
    ['a repeat with dedupe', 0, [first, first], 'dedupe: { orderBy: dt }'],
    [
      'copies that differ between load dates, with dedupe',
      1,
      [first, '1,2,2024-03-01 08:00:00,20240302', orphan, orphan.replace('9', '8')],
      daily,
    ],
    [
      'copies that differ within a load date, with dedupe',
      0,
      [first, '1,2,2024-03-01 08:00:00,20240301', '1,1,2024-03-01 08:00:00,20240302'],
      daily,
    ],
    ['a NULL with dedupe', 1, [first, ',1,2024-03-01 08:00:00,20240301'], 'dedupe: { orderBy: dt }'],
    ['a NULL that where leaves out', 0, [first, ',1,2024-03-01 08:00:00,20240301'], 'where: id is not null'],
    ['an orphan with no limit', 0, [first, orphan], link('')],
    ['an orphan within a share', 0, [first, orphan], link('maxOrphans: 50%')],
    ['an orphan past the limit', 1, [first, orphan], link('maxOrphans: 0')],
  ])('%s exits %i', async (_, status, rows, fields) => {
    expect(await exitOf(rows, fields)).toBe(status);
  });
});
