import { describe, expect, test } from 'vitest';
import { profileQuery } from '../support/tables.js';

const rows = (count, columns) => `select ${columns} from range(${count}) t(i)`;
const money = '(hash(i) % 9999991 / 100)::decimal(9, 2)';
const instant = (seconds) => `timestamp '2024-03-01' + to_seconds(${seconds})`;
const day = (number) => `date '2024-03-01' + (${number})::int`;

describe('the chosen key', () => {
  test.each([
    [
      'an id before a unique amount, text and audit time',
      'invoices',
      rows(300, `i * 1.25 total, md5(i::text) note, ${instant('i')} created_at, i invoice_no`),
      ['invoice_no'],
    ],
    ['camel case', 'SalesInvoices', rows(300, 'uuid() rowguid, i + 7 BatchRef, i SalesInvoiceID'), ['SalesInvoiceID']],
    ['Chinese names', '订单表', rows(300, `i * 3 金额, i + 500 "用户编号", i "订单编号"`), ['订单编号']],
    [
      'glued, tagged names',
      'ticketline',
      rows(900, 'hash(i) % 99991 t_seatkey, i % 3 t_linenumber, i // 3 t_ticketkey'),
      ['t_linenumber', 't_ticketkey'],
    ],
    [
      'an id among hundreds of columns',
      'features',
      rows(1000, `${Array.from({ length: 300 }, (_, n) => `hash(i * 1009 + ${n}) % ${n + 2} f${n}`)}, i account_id`),
      ['account_id'],
    ],
    [
      'a reference that seldom repeats',
      'claims',
      rows(2000, `least(i, 1980) policy_id, ${day('i % 50')} filed_on, ${money} amount`),
      ['policy_id', 'filed_on'],
    ],
  ])('%s', async (_, name, sql, columns) => {
    const table = await profileQuery(name, sql);
    expect(table).toMatchObject({ verdict: 'key', key: { columns } });
    expect(table.key.reasons.length).toBeGreaterThan(0);
  });

  test('takes both sides of a link table, and says which is unique alone', async () => {
    const { key } = await profileQuery('book_genre', rows(400, 'i book_id, i % 9 genre_id'));
    expect(key).toMatchObject({ columns: ['book_id', 'genre_id'], uniquePart: ['book_id'] });
  });

  test('gives a reading its sensor, though the time is unique', async () => {
    const { key } = await profileQuery(
      'readings',
      rows(400, `i % 9 sensor_id, ${instant('i')} taken_at, i % 30 level`),
    );
    expect(key).toMatchObject({ columns: ['sensor_id', 'taken_at'], uniquePart: ['taken_at'] });
  });

  test('warns where only an amount makes rows unique', async () => {
    const { notes } = await profileQuery('totals', rows(100, "'x' || i % 4 kind, i * 1.5 amount"));
    expect(notes.join()).toMatch(/amount.*by accident/);
  });

  test('says when a table is too small, and when two keys are close', async () => {
    expect((await profileQuery('a', rows(3, 'i id'))).notes.join()).toContain('too small');
    expect((await profileQuery('part', rows(99, "'x' kind, i part_id, 'P' || i part_key"))).notes.join()).toContain(
      'close second',
    );
  });

  test('lists alternatives that a person would care about', async () => {
    const table = await profileQuery('users', rows(500, "i id, 'u' || i || '@example.com' email, i * 1.5 balance"));
    expect(table.alternatives).toEqual([{ columns: ['email'] }]);
  });

  test('names a time format only where every value has it', async () => {
    const days = `strftime(${day('i % 50')}, '%Y%m%d')`;
    const { columns } = await profileQuery(
      'users',
      rows(9000, `i id, ${days} joined_on, if(i = 8000, '20240399', ${days}) left_on`),
    );
    expect(columns.map(({ timeFormat }) => timeFormat)).toEqual([undefined, 'yyyyMMdd', undefined]);
  });

  test('flags codes and two-valued columns, beyond the sample too', async () => {
    const { columns } = await profileQuery(
      'users',
      rows(20_000, "i id, i // 4000 status, if(i % 2, 'Y', 'N') active, i % 5 quantity"),
    );
    expect(columns.map(({ category, values }) => [category, values])).toEqual([
      [undefined, undefined],
      ['code', ['0', '1', '2', '3', '4']],
      ['two-valued', ['N', 'Y']],
      [undefined, undefined],
    ]);
  });
});

describe('a broken key', () => {
  test.each([
    [
      'is not mended by an amount or a reference',
      'invoices',
      rows(9000, `least(i, 8997) invoice_id, i % 41 client_id, ${money} amount`),
      ['invoice_id'],
      2,
      0,
    ],
    ['may have NULLs', 'clients', rows(900, `nullif(i, 4) client_id, ${money} balance`), ['client_id'], 0, 1],
    ['may be loaded twice in full', 'clients', rows(9000, 'i % 4500 id, i % 4500 % 7 tier'), ['id'], 4500, 0],
    [
      'may have several columns',
      'invoice_lines',
      rows(9001, `i % 9000 // 3 invoice_id, i % 3 line_no, hash(i) % 9973 item_id, ${money} amount`),
      ['invoice_id', 'line_no'],
      1,
      0,
    ],
    ['is seen in a tiny table', 'clients', rows(6, `least(i, 4) client_id, ${money} balance`), ['client_id'], 1, 0],
    [
      'is seen in a file whose name says nothing',
      'export',
      rows(900, `least(i, 897) ticket_no, ${money} amount`),
      ['ticket_no'],
      2,
      0,
    ],
    [
      'is not mended by another id where nothing names the table',
      'data',
      rows(5000, 'i % 37 client_id, i % 4950 ticket_no'),
      ['ticket_no'],
      50,
      0,
    ],
    [
      'is an id under another name that a trace of rows spoil',
      'sales',
      rows(5000, 'i % 4998 receipt_id, i % 37 client_id'),
      ['receipt_id'],
      2,
      0,
    ],
    [
      'may be a leading date',
      'takings',
      rows(700, `${day('i % 698')} traded_on, ${money} amount`),
      ['traded_on'],
      2,
      0,
    ],
    [
      'is not mended by the load that sent rows again',
      'clicks',
      rows(5010, `i % 5000 click_id, ${day('i // 1000')} dt`),
      ['click_id'],
      10,
      0,
    ],
    [
      'comes before a unique email',
      'clients',
      rows(900, "least(i, 898) client_id, i || '@example.com' email"),
      ['client_id'],
      1,
      0,
    ],
  ])('%s', async (_, name, sql, columns, duplicateRows, nullRows) => {
    expect(await profileQuery(name, sql)).toMatchObject({
      verdict: 'broken-key',
      key: { columns, duplicateRows, nullRows },
    });
  });

  test('tells copies from conflicts', async () => {
    const sql = `${rows(500, 'i id, i % 3 tier, 1 plan')} union all values (1, 1, 1), (2, 2, 5), (3, 0, null)`;
    const { key } = await profileQuery('clients', sql);
    expect(key.repeats).toEqual({ copiedRows: 1, conflictingRows: 2, conflictingColumns: ['plan'] });
  });

  test('follows the tolerance', async () => {
    const sql = rows(1000, 'i % 900 client_id, i // 900 branch_id');
    expect((await profileQuery('clients', sql)).verdict).toBe('key');
    expect((await profileQuery('clients', sql, { tolerance: 0.15 })).verdict).toBe('broken-key');
  });

  test('is not padded with an amount past the tolerance either', async () => {
    const table = await profileQuery('clients', rows(1000, `i % 900 client_id, ${money} balance`));
    expect(table).toMatchObject({ verdict: 'broken-key', key: { duplicateRows: 100 } });
  });

  test('is seen though its faults fill the sample', async () => {
    const table = await profileQuery('clients', rows(100_000, `if(i < 2500, 0, i) client_id, ${money} balance`));
    expect(table).toMatchObject({ verdict: 'broken-key', key: { duplicateRows: 2499 } });
  });

  test('is not claimed for columns that repeat by chance', async () => {
    expect(
      (await profileQuery('clicks', rows(3000, 'hash(i) % 400 user_id, hash(i + 9999) % 400 page_id'))).verdict,
    ).toBe('no-key');
  });
});

describe('history', () => {
  const changes = (extra = '') =>
    `${rows(2000, `i client_id, i % 7 tier, ${instant('-i')} updated_at, ${day(0)} dt`)}
     union all ${rows(300, `i * 5, i % 3, ${instant('(1 + i // 100) * 86400 + i')}, ${day('1 + i // 100')}`)} ${extra}`;

  test('daily copies are snapshots, whatever their update time', async () => {
    for (const updated of ['i % 900', 'i']) {
      const sql = rows(
        4500,
        `i % 900 client_id, ${instant(updated)} updated_at, strftime(${day('i // 900')}, '%Y%m%d') ds`,
      );
      const table = await profileQuery('ods_client_df', sql);
      expect(table.history).toEqual({ kind: 'snapshot', column: 'ds', businessKey: ['client_id'] });
      expect(table.key.columns).toEqual(['client_id', 'ds']);
    }
  });

  test('a snapshot may be broken', async () => {
    const sql = rows(
      4501,
      `i % 900 client_id, ${instant('i % 900 + i // 4500')} updated_at, ${day('least(4, i // 900)')} dt`,
    );
    expect(await profileQuery('clients', sql)).toMatchObject({
      verdict: 'broken-key',
      key: { columns: ['client_id', 'dt'], duplicateRows: 1 },
      history: { kind: 'snapshot' },
    });
  });

  test('a full first load and then changes are versions', async () => {
    const table = await profileQuery('clients', changes());
    expect(table.history).toEqual({
      kind: 'versions',
      column: 'updated_at',
      businessKey: ['client_id'],
      loadColumn: 'dt',
    });
    expect(table.key.columns).toEqual(['client_id', 'updated_at']);
  });

  test('one version may land in two load dates', async () => {
    const table = await profileQuery('clients', changes(`union all select 1, 1, ${instant(-1)}, ${day(1)}`));
    expect(table).toMatchObject({
      verdict: 'key',
      history: { kind: 'versions', column: 'updated_at', reloadedRows: 1 },
    });
    expect(table.key.columns).toEqual(['client_id', 'updated_at', 'dt']);
  });

  test('copies of a version that differ go by their load date', async () => {
    const table = await profileQuery('clients', changes(`union all select 1, 99, ${instant(-1)}, ${day(1)}`));
    expect(table).toMatchObject({ verdict: 'key', history: { kind: 'versions', column: 'dt' } });
  });

  test('a composite business key is told from its update time', async () => {
    const sql = rows(3000, `i % 1200 // 3 order_id, i % 3 line_no, i // 1200 status, ${instant('i')} modified_at`);
    expect((await profileQuery('order_lines', sql)).history).toMatchObject({
      kind: 'versions',
      businessKey: ['order_id', 'line_no'],
    });
  });

  test('an id that recurs under each tenant keeps its tenant', async () => {
    const sql = rows(3000, `i % 4 tenant_id, i % 1000 // 4 client_id, ${instant('i')} updated_at`);
    expect((await profileQuery('clients', sql)).history).toMatchObject({ businessKey: ['tenant_id', 'client_id'] });
  });

  test('an entity that no name marks is all the identifiers that it takes', async () => {
    const sql = rows(
      3000,
      `i % 10 depot_id, i // 10 % 100 part_id, i % 10 % 3 region_id, i // 1000 status, ${instant('i')} updated_at`,
    );
    expect((await profileQuery('data', sql)).history).toMatchObject({ businessKey: ['depot_id', 'part_id'] });
  });

  test('snapshots may turn over their entities', async () => {
    const sql = rows(6000, `i % 200 + i // 200 * 20 ticket_id, ${day('i // 200')} dt`);
    expect((await profileQuery('tickets', sql)).history).toMatchObject({ kind: 'snapshot' });
  });

  test('a log of changes has versions, whatever its time is called', async () => {
    const sql = rows(3000, `'U' op, i % 1000 client_id, ${instant('i')} op_ts`);
    expect((await profileQuery('cdc_client', sql)).history).toMatchObject({ kind: 'versions', column: 'op_ts' });
  });

  test('a validity start makes versions', async () => {
    const sql = rows(1020, `i % 1000 client_id, ${day('i // 1000')} valid_from, i % 7 tier`);
    expect((await profileQuery('clients', sql)).history).toMatchObject({ kind: 'versions', column: 'valid_from' });
  });

  test('a unique id has none', async () => {
    const sql = rows(900, `${instant('i')} updated_at, i client_id, ${day('i // 300')} dt`);
    expect(await profileQuery('clients', sql)).toMatchObject({
      key: { columns: ['client_id'] },
      history: null,
      loadColumn: 'dt',
    });
  });
});

describe('a table with very many keys', () => {
  const coins = rows(
    300,
    Array.from({ length: 200 }, (_, n) => `hash(i * 211 + ${n}) % 2 = 0 b${n}`),
  );

  test('still gets a proven key, and a list that says it is partial', async () => {
    const table = await profileQuery('coins', coins, { all: true });
    expect(table.verdict).toBe('key');
    expect(table.minimalKeysPartial).toContain('stops');
  });
});
