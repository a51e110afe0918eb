/** A whole number below `size` that looks random, but is the same for row `i` in every run. */
const pick = (size, salt) => `cast(hash(hash(i) // 2 + ${salt}) % ${size} as integer)`;
const money = (salt) => `cast(${pick(100_000, salt)} / 100 as decimal(9, 2))`;
const day = (number) => `date '2021-01-01' + cast(${number} as integer)`;
const rows = (count, ...columns) => `select ${columns.join(', ')} from range(${Math.ceil(count)}) t(i)`;

const tpch = (name, key) => ({ group: 'tpch', name, key, generator: 'tpch' });
const lineitem = tpch('lineitem', ['l_orderkey', 'l_linenumber']);
const orders = tpch('orders', ['o_orderkey']);
const customer = tpch('customer', ['c_custkey']);

const tpchTables = [
  lineitem,
  orders,
  customer,
  tpch('part', ['p_partkey']),
  tpch('partsupp', ['ps_partkey', 'ps_suppkey']),
  tpch('supplier', ['s_suppkey']),
  tpch('nation', ['n_nationkey']),
  tpch('region', ['r_regionkey']),
];

/** No four of the five columns are a key, since every combination occurs. */
function fiveColumns(scale) {
  const base = Math.round((2e6 * scale) ** (1 / 5));
  const digit = (place) => `cast(i // ${base ** place} % ${base} as integer)`;
  return rows(
    base ** 5,
    `${digit(0)} + 1 as tenant_id`,
    `'R' || ${digit(1)} as region_code`,
    `${digit(2)} + 100 as store_id`,
    `${digit(3)} + 5000 as product_id`,
    `${day(digit(4))} as sale_date`,
    `${pick(20, 1)} as quantity`,
    `${money(2)} as amount`,
    `${pick(5, 3)} as discount_percent`,
  );
}

const noKey = (scale) =>
  rows(
    2e6 * scale,
    `'/page/' || ${pick(Math.ceil(500 * scale), 1)} as page`,
    `'browser ' || ${pick(5, 2)} as browser`,
    `'country ' || ${pick(20, 3)} as country`,
    `${pick(2, 4)} = 0 as is_mobile`,
    `${pick(10, 5)} as seconds_on_page`,
  );

const brokenKey = (scale) =>
  rows(
    2e6 * scale,
    'case when i % 5000 = 7 then null when i % 1000 = 1 then i - 1 else i end as order_id',
    `${pick(100_000, 1)} as customer_id`,
    `${pick(5, 2)} as status`,
    `${money(3)} as amount`,
    `${day(pick(365, 4))} as order_date`,
  );

const snapshots = (count, entities) =>
  rows(
    count * entities,
    `i % ${entities} as customer_id`,
    `'user' || i % ${entities} || '@example.com' as email`,
    `'city ' || (i % ${entities} + i // ${entities * 10}) % 300 as city`,
    `${money(1)} as balance`,
    `${day(`i // ${entities}`)} as dt`,
  );

/** Half of the rows belong to one tenant, a quarter to the next, and so on. */
const skewedText = (scale) =>
  rows(
    2e6 * scale,
    `'tenant-' || md5(cast(bit_count(xor(i, i + 1)) as varchar)) as tenant_code`,
    `'documents/archive/2021/' || md5(cast(i >> bit_count(xor(i, i + 1)) as varchar)) as document_id`,
    `'type ' || ${pick(12, 1)} as content_type`,
    `${pick(50_000, 2)} as size_bytes`,
    `${day(pick(365, 3))} as created_date`,
  );

function wide(scale) {
  const kinds = [(n) => pick(2 + n, n), money, (n) => `'value ' || ${pick(50, n)}`, (n) => `nullif(${pick(9, n)}, 0)`];
  const features = Array.from({ length: 599 }, (_, n) => `${kinds[n % kinds.length](n)} as feature_${n}`);
  return rows(1e5 * scale, 'i as account_id', ...features);
}

const manyTables = Array.from({ length: 200 }, (_, n) => ({
  group: 'many',
  name: `entity${n}`,
  key: [`entity${n}_id`],
  select(scale) {
    const count = Math.max(50, Math.ceil(5000 * scale));
    const link = n > 0 ? [`${pick(count, n)} + 1 as entity${n >> 1}_id`] : [];
    return rows(count, `i + 1 as entity${n}_id`, ...link, `'kind ' || ${pick(9, 1)} as kind`, `${money(2)} as amount`);
  },
}));

const synthetic = (name, key, select, more = {}) => ({ group: 'synthetic', name, key, select, ...more });
const tpcds = (name, key, more = {}) => ({ group: 'tpcds', name, key, generator: 'tpcds', ...more });
const shuffled = true;

const singleTables = [
  lineitem,
  orders,
  { ...lineitem, group: 'shuffled', shuffled },
  tpcds('store_sales', ['ss_item_sk', 'ss_ticket_number'], { shuffled }),
  tpcds('inventory', ['inv_date_sk', 'inv_item_sk', 'inv_warehouse_sk']),
  synthetic('five_columns', ['tenant_id', 'region_code', 'store_id', 'product_id', 'sale_date'], fiveColumns, {
    shuffled,
  }),
  // That there is no key is proven on all columns together.
  synthetic('no_key', ['page', 'browser', 'country', 'is_mobile', 'seconds_on_page'], noKey, { verdict: 'no-key' }),
  synthetic('broken_key', ['order_id'], brokenKey, { verdict: 'broken-key', shuffled }),
  synthetic('snapshots', ['customer_id', 'dt'], (scale) => snapshots(30, Math.ceil(1e5 * scale))),
  synthetic('skewed_text', ['tenant_code', 'document_id'], skewedText, { shuffled }),
  synthetic('wide', ['account_id'], wide, { shuffled, tooManyKeysToList: true }),
];

/** What is profiled: one table, or all the tables of one group. Each table has its known key. */
export const inputs = [
  ...singleTables.map((table) => ({
    name: table.group === 'shuffled' ? `${table.name}_shuffled` : table.name,
    tables: [table],
  })),
  { name: 'tpch', tables: tpchTables },
  { name: 'many_tables', tables: manyTables },
];

const historyEntities = (scale) => Math.ceil(1000 * scale);

export const buildTables = {
  tpch: [customer, orders, lineitem],
  history: [
    { group: 'history', name: 'customer', select: (scale) => snapshots(1000, historyEntities(scale)) },
    {
      group: 'history',
      name: 'sale',
      select: (scale) =>
        rows(
          1e7 * scale,
          'i as sale_id',
          `cast(${pick(historyEntities(scale), 1)} as bigint) as customer_id`,
          `${money(2)} as amount`,
          `${day(pick(1000, 3))} as sold_on`,
        ),
    },
  ],
};

export const smallTable = synthetic('small', ['id'], () => rows(100, 'i as id', `${money(1)} as amount`));

/** A million facts that use `distinct` keys, with their dimension. */
export function keyedTables(name, distinct) {
  const count = (scale) => Math.min(distinct, Math.ceil(1e6 * scale));
  return [
    {
      group: 'keyed',
      name: `${name}_fact`,
      select: (scale) => `${rows(1e6 * scale, `i % ${count(scale)} as id`)} order by hash(i)`,
    },
    { group: 'keyed', name: `${name}_dimension`, select: (scale) => rows(count(scale), 'i as id') },
  ];
}
