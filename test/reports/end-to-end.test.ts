import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import { formats } from '../../src/reports/formats.js';
import { keyprobe, root, scratchFolder } from '../support/cli.js';

function writeCsv(path, header, rows) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${[header, ...rows].join('\n')}\n`);
}

const upTo = (count, row) => Array.from({ length: count }, (_, i) => row(i));

/** Every value holds a marker: the word "zebra", a number from 7,310,000 or the year 1987. */
function writeShop({ dirty }) {
  const folder = join(scratchFolder(), 'shop');
  const customers = upTo(60, (i) => `${7310000 + i},zebra${i}@x.test,zebra-${i % 3}`);
  const orders = upTo(400, (i) => `zebra-o${i},${7310000 + ((i * 7) % 60)},1987-03-0${1 + (i % 9)}`);
  const faults = dirty ? ['zebra-o1,7310001,1987-04-01', 'zebra-o999,7319999,1987-04-02'] : [];
  writeCsv(join(folder, 'customers.csv'), 'customer_id,email,tier', customers);
  writeCsv(join(folder, 'orders.csv'), 'order_id,customer_id,placed_on', [...orders, ...faults]);
  for (const day of [1, 2, 3]) {
    const stock = upTo(30, (i) => `zebra-s${i},${7310000 + (i % 4) + day}`);
    writeCsv(join(folder, `stock/dt=1987-05-0${day}/part.csv`), 'sku,on_hand', stock);
  }
  return folder;
}

const marker = /zebra|\b7,?31\d,?\d{3}\b|\b1987-/;

describe('--no-values', () => {
  test.each(formats)('leaves no value in a profile as %s', async (format) => {
    const { stdout, stderr } = await keyprobe([
      'profile',
      writeShop({ dirty: true }),
      '--format',
      format,
      '--no-values',
    ]);
    expect(stdout).toContain('order_id');
    expect(stdout + stderr).not.toMatch(marker);
  });

  test.each([
    ['duplicates', ['check', 'orders.csv', '--key', 'order_id'], 1],
    ['a filter', ['check', 'orders.csv', '--key', 'order_id', '--where', "order_id <> 'zebra-o5'"], 1],
    ['partitions', ['profile', 'stock', '--last', '2', '--all'], 0],
    ["an engine's error", ['profile', 'orders.csv', '--where', 'cast(order_id as integer) > 0'], 2],
  ])('leaves out the values of %s', async (_, args, status) => {
    const cwd = writeShop({ dirty: true });
    const run = (...more) => keyprobe([...args, '--format', 'json', ...more], { cwd });
    const [shown, withheld] = await Promise.all([run(), run('--no-values')]);
    expect(shown.stdout + shown.stderr).toMatch(marker);
    expect(withheld.stdout + withheld.stderr).not.toMatch(marker);
    expect(withheld.status).toBe(status);
  });

  test('still names a mistyped column', async () => {
    const { stderr } = await keyprobe(['check', 'fixtures/orders.csv', '--key', 'order_di', '--no-values']);
    expect(stderr).toContain('Did you mean "order_id"?');
  });
});

test('--baseline exits 0 on the same data, and 1 when a key and a link broke', async () => {
  const [clean, dirty] = [writeShop({ dirty: false }), writeShop({ dirty: true })];
  const baseline = join(scratchFolder(), 'old.json');
  await keyprobe(['profile', clean, '--no-values', '-o', baseline]);

  const same = await keyprobe(['profile', clean, '--baseline', baseline]);
  expect(same).toMatchObject({ status: 0, stdout: expect.stringContaining('Nothing drifted') });

  const later = await keyprobe(['profile', dirty, '--baseline', baseline, '--format', 'json']);
  expect(later.status).toBe(1);
  expect(JSON.parse(later.stdout).drift).toMatchObject([
    { table: 'orders', kind: 'key', breaking: true },
    { table: 'orders', kind: 'link', breaking: true },
  ]);
});

test('the JSON of profile and check follows the published schema', async () => {
  const validate = new Ajv().compile(JSON.parse(readFileSync(join(root, 'schemas/report.schema.json'), 'utf8')));
  const cwd = writeShop({ dirty: true });
  for (const args of [
    ['profile', '.', '--all'],
    ['check', 'orders.csv', '--key', 'order_id', '--no-values'],
  ]) {
    const { stdout } = await keyprobe([...args, '--format', 'json'], { cwd });
    expect(validate(JSON.parse(stdout)) || validate.errors).toBe(true);
  }
});
