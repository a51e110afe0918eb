export const column = (name, more = {}) => ({
  name,
  type: 'integer',
  nulls: 0,
  distinct: 1000,
  distinctIsExact: true,
  ...more,
});

export const key = (columns, more = {}) => ({ columns, duplicateRows: 0, nullRows: 0, reasons: [], ...more });

export const link = (columns, parent, more = {}) => ({
  columns,
  table: parent,
  references: ['id'],
  orphanRows: 0,
  ...more,
});

export const table = (name, more = {}) => ({
  name,
  rows: 1000,
  verdict: 'key',
  scope: { wholeTable: true },
  key: key(['id']),
  history: null,
  alternatives: [],
  columns: [column('id')],
  foreignKeys: [],
  cost: { queries: 3, seconds: 0.25 },
  ...more,
});

export const report = (tables, more = {}) => ({ version: 1, command: 'profile', engine: 'duckdb', tables, ...more });

const days = [1, 2, 3, 4, 5, 6, 7].map((day) => `2021-01-0${day}`);

export const customers = table('customers', {
  source: 'hive.ods.customers',
  sourceKind: 'table',
  comment: 'A full copy of the CRM, every night.',
  rows: 70210,
  scope: { wholeTable: false, partitions: { column: 'dt', scanned: 7, total: 1096, from: days[0], to: days[6] } },
  key: key(['id', 'dt'], {
    reasons: ['id is named as an identifier and comes first.', 'orders refers to it.'],
    sql: "select id, dt, count(*)\nfrom customers\nwhere dt >= '2021-01-01'\ngroup by id, dt\nhaving count(*) > 1",
  }),
  history: { kind: 'snapshot', column: 'dt', businessKey: ['id'] },
  alternatives: [{ columns: ['email', 'dt'] }],
  rejected: [{ columns: ['phone', 'dt'], reason: '14 duplicate rows' }],
  columns: [
    column('id', { distinct: 10060, min: '1', max: '10060' }),
    column('email', { type: 'varchar', distinct: 9987, distinctIsExact: false, min: 'a@x.test', max: 'z@x.test' }),
    column('phone', { type: 'varchar', nulls: 1, distinct: 9950, distinctIsExact: false, min: '', max: '555-0199 ' }),
    column('城市', { type: 'varchar', nulls: 21000, distinct: 3, category: 'code', values: ['上海', '北京', '深圳'] }),
    { name: 'tags', type: 'array(varchar)', nulls: 70209, excluded: 'a nested type' },
    column('dt', { type: 'date', distinct: 7, min: days[0], max: days[6], comment: 'Load date' }),
  ],
  partitionColumns: ['dt'],
  partitionRows: days.map((value, i) => ({ value, rows: 10000 + 10 * i })),
  cost: { queries: 6, seconds: 7.71, rowsRead: 210630, bytesRead: 3_400_000 },
});

export const orders = table('orders', {
  verdict: 'broken-key',
  key: key(['order_id', 'line_no'], {
    duplicateRows: 4,
    nullRows: 1,
    nullsByColumn: [
      { column: 'order_id', rows: 0 },
      { column: 'line_no', rows: 1 },
    ],
    reasons: ['line_no counts from 1 within each order_id.'],
    duplicates: [
      { values: ['1007', '1'], rows: 4 },
      { values: ['1203', '2'], rows: 2 },
    ],
    repeats: { copiedRows: 3, conflictingRows: 1, conflictingColumns: ['amount'] },
    sql: 'select order_id, line_no, count(*) as row_count from orders group by order_id, line_no having count(*) > 1 order by row_count desc',
  }),
  columns: [
    column('order_id', { distinct: 400, min: '1001', max: '1400' }),
    column('line_no', { nulls: 1, distinct: 5, min: '1', max: '5' }),
    column('customer_id', { distinct: 310, min: '3', max: '99999' }),
    column('amount', { type: 'decimal(10,2)', distinct: 870, distinctIsExact: false, min: '0.50', max: '912.00' }),
  ],
  foreignKeys: [
    link(['customer_id'], 'customers', {
      orphanRows: 3,
      orphans: [['99998'], ['99999']],
      reasons: ['It is named after customers.'],
      sql: 'select customer_id from orders except select id from customers',
    }),
  ],
  notes: ['The file has no final newline.'],
});

const unkeyed = (name, verdict, more) => table(name, { verdict, key: null, ...more });

/** One table of each verdict. */
export const schema = report(
  [
    customers,
    orders,
    table('cities', { minimalKeys: [['id'], ['name', 'country']], scope: { wholeTable: false, where: 'id > 0' } }),
    unkeyed('clicks', 'no-key', { reason: '412 rows are copies of other rows.' }),
    unkeyed('returns', 'empty', { rows: 0 }),
    unkeyed('events', 'undecided', { reason: 'The limit of 40 queries was reached.' }),
    unkeyed('payroll', 'error', { rows: null, columns: [], reason: 'Access denied.\nAsk for the right to read it.' }),
  ],
  {
    engine: 'trino',
    connection: 'trino://me@warehouse:8080/hive/ods',
    startedAt: '2021-01-08T06:30:00.000Z',
    stoppedBy: 'max-queries',
    drift: [
      { table: 'orders', kind: 'key', breaking: true, message: 'The key (order_id, line_no) stopped holding.' },
      { table: 'customers', kind: 'column', breaking: false, message: 'The column tags (array(varchar)) is new.' },
    ],
    cost: { queries: 40, seconds: 131 },
  },
);

export const check = report(
  [{ ...orders, foreignKeys: [{ ...orders.foreignKeys[0], maxOrphans: 0, failed: true }] }, customers],
  { command: 'check' },
);

/** A report with the text in every place that a user's name or value can reach. */
export function reportOf(text) {
  const columns = [text, `${text}2`];
  return report(
    [
      table(text, {
        source: text,
        comment: text,
        verdict: 'broken-key',
        reason: text,
        scope: {
          wholeTable: false,
          where: text,
          partitions: { column: text, scanned: 1, total: 2, from: text, to: text },
        },
        key: key(columns, {
          duplicateRows: 1,
          nullRows: 1,
          nullsByColumn: [{ column: text, rows: 1 }],
          reasons: [text],
          uniquePart: [text],
          duplicates: [{ values: [text, null], rows: 2 }],
          repeats: { copiedRows: 0, conflictingRows: 1, conflictingColumns: [text] },
          sql: text,
        }),
        history: { kind: 'versions', column: text, businessKey: [text], loadColumn: text },
        alternatives: [{ columns }],
        rejected: [{ columns, reason: text }],
        minimalKeys: [columns],
        minimalKeysPartial: text,
        columns: [column(text, { type: text, comment: text, min: text, max: text, excluded: text })],
        foreignKeys: [
          link([text], `${text}2`, {
            references: [text],
            orphanRows: 1,
            orphans: [[text]],
            reasons: [text],
            sql: text,
          }),
        ],
        partitionRows: [
          { value: text, rows: 1 },
          { value: null, rows: 2 },
        ],
        notes: [text],
      }),
      table(`${text}2`),
    ],
    { connection: text, errors: [text], drift: [{ table: text, kind: 'key', breaking: true, message: text }] },
  );
}

export const awkwardTexts = [
  '<img src=x onerror="document.title=1"></script></style></title><b>&amp;\'',
  'a|b\\|c `d` ``e`` *f* _g_ [h](i) ~~j~~ $k$ @l #1 www.m.test',
  '\n```\n# heading\n- item\r\n</details>',
  '\x1b[31mred\x1b]0;title\x07\x9b2J\u202eevil',
  '\x00\x0b\ufffe\uffff\ud800 ]]> -->',
  '"] } %%{init: {}}%% ; direction LR #35; ||--o{',
  '__proto__',
];

export const wideTable = table('wide', {
  columns: Array.from({ length: 600 }, (_, i) => column(`column_${i}`, { nulls: i, min: '1', max: String(i) })),
});
