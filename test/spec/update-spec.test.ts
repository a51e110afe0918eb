import { describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { link, seed, table } from './reports.js';

const customers = table('customers', { id: 'int', name: 'varchar' });
const stores = table('stores', { store_id: 'int', name: 'varchar' });
const orderColumns = {
  id: 'int',
  customer_id: 'int',
  store_id: 'int',
  state: { type: 'int', category: 'code', values: ['1', '2'] },
};
const toCustomers = link(['customer_id'], 'customers', ['id']);
const orders = table('orders', orderColumns, { foreignKeys: [toCustomers] });
const first = [customers, orders];
const later = [
  table(
    'customers',
    { id: 'int', name: 'varchar', HomeStore: 'int' },
    { foreignKeys: [link(['HomeStore'], 'stores', ['store_id'])] },
  ),
  table('orders', { ...orderColumns, note: 'varchar' }, { foreignKeys: [toCustomers, link(['store_id'], 'stores')] }),
  stores,
];
const seeded = seed(first).text;
const withoutLedger = (text) => text.replace(/^# (seeded|What keyprobe) .*\n/gm, '');
const modelNamed = ({ spec }, name) => spec.models.find((model) => model.name === name);

function keepsEveryLine(before, after) {
  const rest = after.split(/\r\n?|\n/);
  return withoutLedger(before.replace(/\r\n?/g, '\n'))
    .split('\n')
    .filter(Boolean)
    .every((line) => rest.splice(0, rest.indexOf(line) + 1).length > 0);
}

describe.each([
  ['as seeded', seeded],
  ['with CRLF and a byte order mark', `\uFEFF${seeded.replaceAll('\n', '\r\n')}`],
  ['with CR', seeded.replaceAll('\n', '\r')],
  ['with no last line break', withoutLedger(seeded).trimEnd()],
  ['between document markers', `---\n${seeded}...\n`],
  ['with fields after the models', `${withoutLedger(seeded)}# Holidays\ncalendar: { country: CN }\n`],
  ['with wide indents', stringify(parse(seeded), { indent: 4 })],
  ['with unindented lists', stringify(parse(seeded), { indentSeq: false })],
  ['in flow style', stringify(parse(seeded), { collectionStyle: 'flow' })],
  ['as JSON', JSON.stringify(parse(seeded), null, 2)],
])('a spec saved %s', (style, existing) => {
  test('does not change when nothing is new', () => {
    expect(seed(first, { existing })).toMatchObject({ text: existing, drift: [], additions: [], newModels: [] });
  });

  test('gains what a fresh one would have, once', () => {
    const { text, spec } = seed(later, { existing });
    expect(spec.models).toEqual(
      seed(later).spec.models.map((model, i) => ({ ...model, name: spec.models[i].name, role: spec.models[i].role })),
    );
    expect(seed(later, { existing: text }).text).toBe(text);
    expect(new Set(text.match(/\r\n?|\n/g)).size).toBe(1);
    if (!/flow|JSON/.test(style)) expect(keepsEveryLine(existing, text)).toBe(true);
  });
});

test('edits and comments stay, and new links use the names that the user chose', () => {
  const existing = seed([stores])
    .text.replace('dim_stores:', 'dim_shop:   # ours')
    .replace('source: stores', "source: 'STORES'");
  const result = seed(later, { existing });
  expect(keepsEveryLine(existing, result.text)).toBe(true);
  expect(result.spec.models.map(({ name }) => name)).toEqual(['dim_shop', 'dim_customers', 'fact_orders']);
  expect(modelNamed(result, 'fact_orders').foreignKeys.map(({ model }) => model)).toEqual([
    'dim_customers',
    'dim_shop',
  ]);
});

describe('what the user took out stays out', () => {
  const parts = { model: /^ {2}\w+_orders:\n(.+\n)+/m, link: /^ +- \{ columns.*\n/m, column: /^ +name: \{.*\n/m };
  const commentOut = (text) => text.replace(/^(?=.)/gm, '# ');

  test.each(Object.entries(parts))('a %s', (_, part) => {
    for (const existing of [
      seeded.replace(part, ''),
      seeded.replace(part, commentOut),
      withoutLedger(seeded).replace(part, commentOut),
    ]) {
      expect(existing).not.toBe(seeded);
      expect(seed(first, { existing }).text).toBe(existing);
    }
  });

  test('until its line in the ledger is deleted', () => {
    const existing = seeded.replace(parts.model, '').replace(/^# seeded "orders".*\n/m, '');
    expect(seed(first, { existing }).spec).toEqual(seed(first).spec);
  });
});

describe('a table that was left out', () => {
  const broken = [{ ...customers, verdict: 'broken-key', key: { ...customers.key, duplicateRows: 3 } }, orders];
  const existing = seed(broken).text;

  test('is not written twice', () => {
    expect(seed(broken, { existing }).text).toBe(existing);
  });

  test('replaces its comment and gains its links once its key holds', () => {
    const { text, spec } = seed(first, { existing });
    expect(text).not.toMatch(/left.out/);
    expect(spec.models.map(({ source, foreignKeys }) => [source, foreignKeys.length])).toEqual([
      ['orders', 1],
      ['customers', 0],
    ]);
  });

  test("keeps its comment where that holds the user's words", () => {
    const { text, newModels } = seed(first, { existing: existing.replace('# Not proven.', '# Asked the CRM team.') });
    expect([newModels, text.includes('Asked the CRM team.')]).toEqual([['dim_customers'], true]);
  });

  test('can be uncommented and mended as its comment says', () => {
    const dedupe = /dedupe: .*/.exec(existing)[0];
    const edited = existing.replace(
      /^ {2}# dim_customers:\n(.+\n)+/m,
      (block) => `${block.replace(/^ {2}# /gm, '  ')}    ${dedupe}\n`,
    );
    const result = seed(broken, { existing: edited });
    expect(modelNamed(result, 'dim_customers').dedupe).toEqual({ orderBy: ['"id" desc'] });
    expect(result.drift).toEqual([]);
  });
});

test('a model written by hand gains types, and nothing that changes its columns', () => {
  const existing = 'version: 1\nmodels:\n  dim_a:\n    source: a\n    businessKey: [ID]\n';
  const { spec } = seed([table('a', { ID: 'int', Paid: 'boolean' })], { existing });
  expect([...spec.models[0].columns]).toEqual([
    ['ID', { type: 'int' }],
    ['Paid', { type: 'boolean' }],
  ]);
});

test.each([
  'version: 1',
  'version: 1\nmodels: {}\n',
  'models: null # none yet\nversion: 1\n',
  '{ version: 1, models: }',
  '\n',
])('models are added to %j', (existing) => {
  expect(seed(first, { existing }).spec).toEqual(seed(first).spec);
});

test('columns that an anchor shares are not added to', () => {
  const existing =
    'version: 1\nmodels:\n  a: { source: customers, businessKey: id, columns: &c { id: { type: int } } }\n  b: { source: b, businessKey: id, columns: *c }\n';
  expect(seed([customers], { existing })).toMatchObject({
    text: existing,
    drift: [expect.stringMatching(/lacks column name/)],
  });
});

test('drift is reported and nothing is rewritten', () => {
  const existing = seeded.replace('# codes: { 1: , 2: }', 'codes: { 1: open, 2: paid }');
  const state = { ...orderColumns.state, values: ['1', '2', '9'] };
  const { text, drift } = seed(
    [
      table('customers', { id: 'varchar' }, { verdict: 'broken-key', key: { columns: ['id'], nullRows: 2 } }),
      table('orders', { ...orderColumns, state }, { key: ['id', 'store_id'] }),
    ],
    { existing },
  );
  expect(text).toBe(existing);
  expect(drift).toEqual(
    [
      /broken by 2 rows with a NULL/,
      /id is int in the spec and varchar/,
      /name is no longer/,
      /found the key \(id, store_id\)/,
      /no label: 9/,
      /did not find the link/,
    ].map((message) => expect.stringMatching(message)),
  );
});

test('a file that is gone is drift', () => {
  const existing = 'version: 1\nmodels:\n  a: { source: no-such-file.csv, businessKey: id }\n';
  expect(seed([], { existing }).drift).toEqual(['a: its source no-such-file.csv is no longer there.']);
});

test('each sheet of a workbook has its own model', () => {
  const book = (columns) => [table('book', columns, { source: 'book.xlsx', sourceKind: 'file' })];
  const existing = seed(book({ sku: 'varchar' }), { sheet: 'Stock' }).text;
  const { text, spec } = seed(book({ id: 'int' }), { sheet: 'Staff', existing });
  expect(spec.models.map(({ name, sheet, columns }) => [name, sheet, [...columns.keys()]])).toEqual([
    ['dim_book', 'Stock', ['sku']],
    ['dim_book_staff', 'Staff', ['id']],
  ]);
  expect(seed(book({ sku: 'varchar' }), { existing: text }).text).toBe(text);
});

test("a text file's key that is hashed as written gets no type", () => {
  const existing = 'version: 1\nmodels:\n  a: { source: a.csv, businessKey: on }\n';
  const file = table('a', { on: 'boolean', n: 'int' }, { source: 'a.csv', sourceKind: 'file' });
  expect([...seed([file], { existing }).spec.models[0].columns.keys()]).toEqual(['n']);
});
