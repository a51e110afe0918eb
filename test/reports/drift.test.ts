import { describe, expect, test } from 'vitest';
import { findDrift } from '../../src/result/drift.js';
import { withoutValues } from '../../src/result/without-values.js';
import { column, customers, key, link, report, schema, table } from './examples.js';

const columns = [column('id'), column('p')];
const parent = table('parent');

const summary = (drift) => drift.map(({ kind, breaking, message }) => `${breaking ? 'BROKE ' : ''}${kind}: ${message}`);

const drift = (before, after) =>
  summary(findDrift(...[before, after].map((more) => report([table('t', { columns, ...more }), parent]))));

const broken = (duplicateRows) => ({ verdict: 'broken-key', key: key(['id'], { duplicateRows }) });
const linked = (orphanRows, rows = 1000) => ({ rows, foreignKeys: [link(['p'], 'parent', { orphanRows })] });
const withNulls = (nulls) => ({ columns: [column('id'), column('p', { nulls })] });

test('a report does not drift from itself, with or without its values', () => {
  const readable = { ...schema, tables: schema.tables.filter(({ verdict }) => verdict !== 'error') };
  expect(findDrift(readable, readable)).toEqual([]);
  expect(findDrift(withoutValues(readable), readable)).toEqual([]);
});

describe('a key', () => {
  test.each([
    ['is broken', broken(2), '2 duplicate rows'],
    ['is rejected', { key: key(['p']), rejected: [{ columns: ['id'], reason: 'Half repeat.' }] }, 'Half repeat'],
    ['leaves no key', { verdict: 'no-key', key: null }, 'the table has no key now'],
    ['lost its column', { key: key(['p']), columns: [column('p')] }, 'the table no longer has id'],
    ['has NULLs', { verdict: 'undecided', key: null, columns: [column('id', { nulls: 1 })] }, 'there are NULLs in id'],
  ])('breaks when it %s', (_, now, why) => {
    expect(drift({}, now)[0]).toBe(`BROKE key: The key id stopped holding: ${why}.`);
  });

  test('holds in another order, in another case, and as an alternative', () => {
    expect(drift({ key: key(['id', 'p']) }, { key: key(['p', 'id']) })).toEqual([]);
    expect(drift({}, { key: key(['ID']), columns: [column('ID'), column('p')] }).join()).not.toContain('key:');
    expect(drift({}, { key: key(['p']), alternatives: [{ columns: ['id'] }] })).toEqual([
      'key: The key id still holds, but p is now preferred.',
    ]);
  });

  test('is neither held nor broken where nothing was proven', () => {
    expect(drift({}, { verdict: 'undecided' })).toEqual(['key: The key id was not checked again.']);
    expect(drift({}, { verdict: 'error', key: null, columns: [] })).toEqual([
      'table: The table could not be read, so it was not compared.',
    ]);
    expect(drift({}, { verdict: 'empty', key: null, rows: 0 })[0]).toBe(
      'table: The table has no rows; the baseline had 1,000.',
    );
    expect(drift({ verdict: 'undecided' }, broken(1))).toEqual([]);
  });

  test('that was broken already cannot break again', () => {
    expect(drift(broken(2), broken(2))).toEqual([]);
    expect(drift(broken(2), broken(9))).toEqual([
      'key: The broken key id had 2 duplicate rows. Now: 9 duplicate rows.',
    ]);
    expect(drift(broken(2), {})).toEqual(['key: The broken key id holds now.']);
  });
});

describe('a link', () => {
  test('breaks at its first orphan', () => {
    expect(drift(linked(0), linked(1))).toEqual([
      'BROKE link: The link from p to parent has 1 orphan row; the baseline had none.',
    ]);
  });

  test('with orphans breaks when their share doubles, not when the table grows', () => {
    expect(drift(linked(5), linked(10))[0]).toMatch(/^BROKE link/);
    expect(drift(linked(5), linked(10, 2000))[0]).toMatch(/^link: .* 10 orphan rows; the baseline had 5/);
    expect(drift(linked(5), linked(4))).toEqual([]);
  });

  test('breaks when a column of it is gone, but not when it was only not checked', () => {
    expect(drift(linked(0), { columns: [column('id')] })[0]).toMatch(/^BROKE link: .* t no longer has p/);
    expect(drift(linked(0), {})).toEqual(['link: The link from p to parent was not checked again.']);
  });

  test('that is new is reported for its orphans', () => {
    expect(drift({}, linked(0))).toEqual([]);
    expect(drift({}, linked(2))).toEqual(['link: A new link from p to parent has 2 orphan rows.']);
  });
});

test('columns come, go and change type', () => {
  expect(drift({}, { columns: [column('id', { type: 'varchar' }), column('q')] })).toEqual([
    'column: The column id changed from integer to varchar.',
    'column: The column p is gone.',
    'column: The column q (integer) is new.',
  ]);
});

test("another engine's spelling of a type is no change", () => {
  const onSpark = report([table('t', { columns: [column('id', { type: 'int' })] })], { engine: 'spark' });
  expect(findDrift(report([table('t')]), onSpark)).toEqual([]);
});

test('a null rate jumps by five points, or from none', () => {
  expect(drift(withNulls(100), withNulls(149))).toEqual([]);
  expect(drift(withNulls(100), withNulls(150))).toEqual(['null-rate: The null rate of p went from 10% to 15%.']);
  expect(drift(withNulls(0), withNulls(1))).toEqual(['null-rate: The null rate of p went from 0% to 0.1%.']);
  expect(drift(withNulls(100), { ...withNulls(1000), rows: 10000 })).toEqual([]);
});

test('another scope is named, without its filter, but a window that slid is not', () => {
  const filtered = (where) => ({ scope: { wholeTable: false, where } });
  expect(drift(filtered('a = 1'), {})[0]).toContain('The baseline read filtered rows and this run the whole table');
  expect(drift(filtered('a = 1'), filtered('a = 2'))).toEqual([
    'table: The baseline had another row filter, so a change may come from the scope.',
  ]);
  const slid = { wholeTable: false, partitions: { ...customers.scope.partitions, total: 1097, to: '2021-01-08' } };
  expect(drift({ scope: customers.scope }, { scope: slid })).toEqual([]);
});

test('tables come and go, and what broke is listed first', () => {
  const found = findDrift(report([table('old'), table('t')]), report([table('new'), table('t', broken(1))]));
  expect(found.map(({ table, breaking }) => [table, breaking])).toEqual([
    ['t', true],
    ['new', false],
    ['old', false],
  ]);
});
