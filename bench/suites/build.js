import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onServer, placeTables } from '../engines.js';
import { buildTables } from '../inputs.js';
import { dbFlags, keyprobe, measure, side } from '../measure.js';
import { withSession } from '../sides/session.js';
import { spellings } from './hand-written.js';

const tpch = {
  name: 'tpch',
  tables: buildTables.tpch,
  models: ([customer, orders, lineitem]) => ({
    dim_customer: { source: customer, businessKey: ['c_custkey'] },
    fact_order: {
      source: orders,
      businessKey: ['o_orderkey'],
      foreignKeys: [{ columns: ['o_custkey'], model: 'dim_customer' }],
    },
    fact_line: {
      source: lineitem,
      businessKey: ['l_orderkey', 'l_linenumber'],
      foreignKeys: [{ columns: ['l_orderkey'], model: 'fact_order' }],
    },
  }),
  selects: ([customer, orders, lineitem], { key, dateKey }, into) => ({
    dim_customer: `select ${key('c_custkey')} as customer_key, c.* from ${customer} c`,
    fact_order: `select ${key('o_orderkey')} as order_key, c.customer_key, o.*, ${dateKey('o_orderdate')}
      from ${orders} o left join ${into}.dim_customer c on c.c_custkey = o.o_custkey`,
    fact_line: `select ${key('l_orderkey', 'l_linenumber')} as line_key,
        ${key('l_orderkey', 'l_linenumber')} as line_business_key, o.order_key, l.*,
        ${['l_shipdate', 'l_commitdate', 'l_receiptdate'].map(dateKey).join(', ')}
      from ${lineitem} l left join ${into}.fact_order o on o.o_orderkey = l.l_orderkey`,
  }),
  compared: { table: 'fact_line', columns: 'line_key, order_key' },
};

/** Every customer is in every snapshot, so by hand a plain join on the day finds the right version. */
const history = {
  name: 'thousand_snapshots',
  tables: buildTables.history,
  models: ([customer, sale]) => ({
    dim_customer: { source: customer, businessKey: ['customer_id'], history: { kind: 'snapshot', column: 'dt' } },
    fact_sale: {
      source: sale,
      businessKey: ['sale_id'],
      foreignKeys: [{ columns: ['customer_id'], model: 'dim_customer', asOf: 'sold_on' }],
    },
  }),
  selects: ([customer, sale], { key, dateKey }, into) => ({
    dim_customer: `select ${key('customer_id', 'dt')} as customer_key, c.*, ${dateKey('dt')} from ${customer} c`,
    fact_sale: `select ${key('sale_id')} as sale_key, c.customer_key, s.*, ${dateKey('sold_on')}
      from ${sale} s left join ${into}.dim_customer c on c.customer_id = s.customer_id and c.dt = s.sold_on`,
  }),
  compared: { table: 'fact_sale', columns: 'sale_key, customer_key' },
};

/** Where one side builds: a DuckDB file, or a schema on a server. */
function destination({ engine, db }, folder, name) {
  if (engine === 'duckdb') {
    const file = join(folder, `${name}.duckdb`);
    const drop = () => {
      for (const path of [file, `${file}.wal`]) rmSync(path, { force: true });
    };
    return { into: file, schema: 'main', session: { engine, db: file }, drop };
  }
  const drop = () => onServer(engine, [`drop schema if exists ${name} cascade`]);
  return { into: name, schema: name, session: { engine, db }, drop };
}

async function fingerprint({ session, schema }, { table, columns }) {
  const query = `select count(*), count(pair), count(case when pair < '8' then 1 end), min(pair), max(pair)
    from (select ${spellings(session.engine).digest(`concat(${columns})`)} as pair from ${schema}.${table}) pairs`;
  return (await withSession(session, async (run) => ({ rows: await run(query) }))).rows.join();
}

export const build = {
  inputs: [tpch, history],
  async *run(input, settings) {
    const placed = await placeTables(settings, input.tables);
    const folder = mkdtempSync(join(settings.cache.root, 'scratch-'));
    const [theirs, ours] = ['by_hand', 'built'].map((name) => destination(placed, folder, `keyprobe_bench_${name}`));
    try {
      const spec = join(folder, 'model.yaml');
      writeFileSync(spec, JSON.stringify({ version: 1, models: input.models(placed.sources) }));
      const sql = spellings(settings.engine);
      const relations = placed.tables.map(({ relation }) => relation);
      const statements = [
        `create schema if not exists ${theirs.schema}`,
        ...Object.entries(input.selects(relations, sql, theirs.schema)).map(([name, select]) =>
          sql.create(`${theirs.schema}.${name}`, select),
        ),
      ];
      const command = keyprobe('build', spec, '--into', ours.into, ...dbFlags(placed), '--format', 'json');
      const sides = [
        { ...side('statements', { ...theirs.session, statements }), prepare: theirs.drop },
        { ...command, answers: [0], prepare: ours.drop },
      ];
      const [byHand, run] = await measure(sides, settings);
      const same =
        byHand.output &&
        run.output &&
        (await fingerprint(theirs, input.compared)) === (await fingerprint(ours, input.compared));
      const base = { side: 'hand-written', run: byHand };
      yield* [base, { side: 'build', run, base, agrees: () => same }];
    } finally {
      await theirs.drop();
      await ours.drop();
      rmSync(folder, { recursive: true, force: true });
    }
  },
};
