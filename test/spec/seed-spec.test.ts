import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { parseColumnType } from '../../src/dialects/column-type.js';
import { findCollision, outputColumns, refuseCollision } from '../../src/spec/output-columns.js';
import { parseSpec } from '../../src/spec/read-spec.js';
import { parseCodeLabels } from '../../src/spec/seed/code-labels.js';
import { link, modelOf, seed, table } from './reports.js';

const dt = { type: 'integer', timeFormat: 'yyyyMMdd' };
const builtColumns = (model) =>
  outputColumns(
    model,
    [...model.columns].map(([name, { type }]) => ({ name, type: parseColumnType(type) })),
  );

describe('history', () => {
  test.each([
    ['an update time', { UpdatedAt: 'timestamp' }, {}, { kind: 'versions', column: 'UpdatedAt' }, undefined],
    [
      'an update time and a load date',
      { 更新时间: 'timestamp', dt },
      { loadColumn: 'dt' },
      { kind: 'versions', column: '更新时间' },
      'dt',
    ],
    [
      'an update time with NULLs',
      { updated_at: { type: 'timestamp', nulls: 1 }, dt },
      { loadColumn: 'dt' },
      { kind: 'snapshot', column: 'dt' },
      'dt',
    ],
    ['an update time that cannot be read', { updated_at: 'varchar' }, {}, { kind: 'snapshot' }, undefined],
    ["one column's update time", { password_changed_at: 'timestamp' }, {}, { kind: 'snapshot' }, undefined],
    [
      'an update time named for the table',
      { t_last_updated: 'date' },
      {},
      { kind: 'versions', column: 't_last_updated' },
      undefined,
    ],
    [
      'an update time that only its comment names',
      { gxsj: { type: 'timestamp', comment: '更新时间' } },
      {},
      { kind: 'versions', column: 'gxsj' },
      undefined,
    ],
    ['a creation time', { created_at: 'timestamp' }, {}, { kind: 'snapshot' }, undefined],
  ])('a unique id with %s', (_, columns, fields, history, partition) => {
    const model = modelOf(table('t', { id: 'bigint', ...columns }, fields));
    expect([model.businessKey, model.history, model.partition]).toEqual([['id'], history, partition]);
  });

  test('a history column that is no time stays in the business key', () => {
    const history = { kind: 'versions', column: 'revision', businessKey: ['id'] };
    const model = modelOf(table('t', { id: 'int', revision: 'int' }, { key: ['id', 'revision'], history }));
    expect([model.businessKey, model.history]).toEqual([['id', 'revision'], { kind: 'snapshot' }]);
  });

  test('a table keyed by its load date alone keeps that key', () => {
    expect(modelOf(table('totals', { dt, amount: 'int' }, { loadColumn: 'dt' })).businessKey).toEqual(['dt']);
  });
});

describe('links', () => {
  const airports = table('airports', { code: 'varchar', icao: 'varchar', name: 'varchar' });

  test('two links to one parent are named for their parts, as of the event', () => {
    const foreignKeys = [link(['OriginCode'], 'airports', ['code']), link(['dest_id'], 'airports', ['code'])];
    const columns = { id: 'int', OriginCode: 'varchar', dest_id: 'varchar', due_at: 'timestamp', left_at: 'timestamp' };
    expect(modelOf(table('flights', columns, { foreignKeys }), airports).foreignKeys).toEqual([
      { columns: ['OriginCode'], model: 'dim_airports', as: 'origin', asOf: 'left_at' },
      { columns: ['dest_id'], model: 'dim_airports', as: 'dest', asOf: 'left_at' },
    ]);
  });

  test('a self-reference gets its own stem', () => {
    const foreignKeys = [link(['manager_id'], 'staff', ['id'])];
    expect(modelOf(table('staff', { id: 'int', manager_id: 'int' }, { foreignKeys })).foreignKeys[0].as).toBe(
      'manager',
    );
  });

  test("columns follow the parent's business key, without its history column", () => {
    const history = { kind: 'snapshot', column: 'dt', businessKey: ['a', 'b'] };
    const parent = table('parent', { a: 'int', b: 'int', dt }, { key: ['a', 'b', 'dt'], history });
    const foreignKeys = [link(['day', 'y', 'x'], 'parent', ['dt', 'b', 'a'])];
    const child = table('child', { id: 'int', x: 'int', y: 'int', day: dt }, { foreignKeys });
    expect(modelOf(child, parent).foreignKeys[0].columns).toEqual(['x', 'y']);
  });

  test('a link that cannot be built is only mentioned', () => {
    const foreignKeys = [link(['icao'], 'airports'), link(['crew_id'], 'crews')];
    const flights = table('flights', { id: 'int', icao: 'varchar', crew_id: 'int' }, { foreignKeys });
    const { spec, text } = seed([flights, airports, table('crews', { crew_id: 'int' }, { verdict: 'broken-key' })]);
    expect(spec.models[0].foreignKeys).toEqual([]);
    expect(text).toMatch(/# icao points to icao of airports, but that is not its businessKey/);
    expect(text).toMatch(/# crew_id points to crew_id of crews, but that table has no model/);
  });
});

describe('codes and booleans', () => {
  test.each([
    ['订单状态 1:已创建 2:交易成功', { 1: '已创建', 2: '交易成功' }],
    ['1=open, 2=closed', { 1: 'open', 2: 'closed' }],
    ['状态（0正常 1停用）', { 0: '正常', 1: '停用' }],
    ['类型：01-普通；02-加急（当天）', { '01': '普通', '02': '加急（当天）' }],
    ['状态1：待付款，2：已付款，-1：已取消', { 1: '待付款', 2: '已付款', '-1': '已取消' }],
    ['支付方式:0->未支付；1->支付宝', { 0: '未支付', 1: '支付宝' }],
    ['Status: 1 = In process; 2 = Approved. Set by the shop.', { 1: 'In process', 2: 'Approved' }],
    ['Kind: M = Married, S = Single', { M: 'Married', S: 'Single' }],
    ['state (A: active, I: inactive)', { A: 'active', I: 'inactive' }],
    ['1=30 days, 2=60 days', { 1: '30 days', 2: '60 days' }],
    ['opens at 10:30 am, closes at 18:00 pm', {}],
    ['0 = unknown', {}],
    ['for cars 1=small 2=big, for vans 1=short 2=long', {}],
  ])('labels in %s', (comment, labels) => {
    expect(Object.fromEntries(parseCodeLabels(comment))).toEqual(labels);
  });

  const two = (...values) => ({ type: 'varchar', category: 'two-valued', values });
  const ruleOf = (name, column) => modelOf(table('t', { id: 'int', [name]: column })).columns.get(name);

  test.each([
    ['paid', two('0', '1'), ['1']],
    ['paid', two('N', 'Y'), ['Y']],
    ['paid', two('否', '是'), ['是']],
    ['paid', { ...two('0', '1'), comment: '0:是 1:否' }, ['0']],
    ['paid', { type: 'boolean' }, ['true']],
    ['kind', two('F', 'M'), undefined],
    ['kind', two('1', '2'), undefined],
    ['gender', two('0', '1'), undefined],
    ['kind', { ...two('0', '1'), comment: '0=retail, 1=trade' }, undefined],
  ])('trueWhen of %s %j', (name, column, trueWhen) => {
    expect(ruleOf(name, column).trueWhen).toEqual(trueWhen);
  });

  test('padded codes in a comment match an integer column', () => {
    const column = { type: 'int', category: 'code', values: ['1', '2'], comment: '01=new 02=used' };
    expect([...ruleOf('state', column).codes.keys()]).toEqual(['1', '2']);
  });

  test('a few special values do not make a measure a code', () => {
    expect(ruleOf('age', { type: 'int', distinct: 80, comment: '-1=unknown, -2=refused' }).codes).toBeUndefined();
  });

  test('codes with no labels are listed, and decode nothing until they are labelled', () => {
    const { text, spec } = seed([table('t', { id: 'int', state: { ...two('01', '7'), category: 'code' } })]);
    expect(spec.models[0].columns.get('state')).toEqual({ type: 'varchar' });
    const labelled = parseSpec(text.replace('# codes: { "01":', 'codes: { "01": new'));
    expect([...labelled.models[0].columns.get('state').codes]).toEqual([['01', 'new']]);
  });

  test('values: false leaves them out', () => {
    const tables = [
      table('t', { id: 'int', town: two('Ghent', 'Porto') }, { scope: { wholeTable: false, where: "town <> 'Cork'" } }),
    ];
    expect(seed(tables).text).toMatch(/Cork.*Ghent/s);
    expect(seed(tables, { values: false }).text).not.toMatch(/Ghent|Porto|Cork/);
  });
});

describe('a table with no proven key is commented out', () => {
  const broken = { verdict: 'broken-key', key: { columns: ['id'], duplicateRows: 2, nullRows: 1 } };
  test.each([
    [{ type: 'int', nulls: 1 }, broken, /2 duplicate rows and 1 row with a NULL.*where: .*is not null.*dedupe: /s],
    ['int', { verdict: 'no-key', key: null, reason: 'Rows repeat.' }, /no key.*Rows repeat.*dedupe/s],
    ['int', { verdict: 'empty', key: null, rows: 0 }, /0 rows.*once it has rows/s],
    ['int', { verdict: 'undecided', reason: 'Out of time.' }, /undecided.*Out of time.*higher limits/s],
    ['int', { verdict: 'error', key: null, reason: 'Access\ndenied' }, /could not be read.*Access\\ndenied/s],
    ['double', {}, /engines print differently/],
  ])('%j %j', (id, fields, reason) => {
    const { text, spec, leftOut } = seed([table('t', { id }, fields)]);
    expect(spec.models).toEqual([]);
    expect(leftOut).toHaveLength(1);
    expect(text).toMatch(reason);
    expect(/, proven on/.test(text)).toBe(id === 'double');
  });

  test('floats that are all whole make a key', () => {
    expect(modelOf(table('t', { id: { type: 'double', whole: true } })).businessKey).toEqual(['id']);
  });
});

test('a filter stays with the key that it proved, unless it picks load dates', () => {
  const filtered = (where) =>
    modelOf(table('t', { id: 'int', dt }, { loadColumn: 'dt', scope: { wholeTable: false, where } }));
  expect(filtered('deleted = 0').where).toBe('deleted = 0');
  expect(filtered('DT >= 20240301').where).toBeUndefined();
});

describe('names', () => {
  test('models avoid each other and the calendar', () => {
    const tables = ['date', 'dim_time', 'ods_User', 'user', 'USER', 'user_latest', '?'].map((name, i) =>
      table(name, { id: 'int' }, { source: `s${i}` }),
    );
    expect(seed(tables).newModels).toEqual([
      'dim_date_source',
      'dim_time_source',
      'dim_user',
      'dim_user_source',
      'dim_user_source_2',
      'dim_user_latest_source',
      'dim_table',
    ]);
  });

  test('a source column gives way to a generated one, and a renamed one to one that is not', () => {
    const model = modelOf(
      table('product', { ProductKey: 'int', 'List Price': 'int', list_price: 'int', 'Tax %': 'int' }),
    );
    expect(builtColumns(model).map(({ name }) => name)).toEqual([
      'product_key',
      'source_product_key',
      'source_list_price',
      'list_price',
      'tax_pct',
      'snapshot_date',
    ]);
  });

  test('a collision in an edited spec says how to rename', () => {
    const [model] = parseSpec(
      'version: 1\nmodels: { dim_a: { source: a, businessKey: A_Key, columns: { A_Key: { type: int } } } }',
    ).models;
    expect(() => refuseCollision(model, builtColumns(model))).toThrow(/two columns named "A_Key".*name: /);
  });

  test('any names and values come back as they went in, with no collision', () => {
    const awkward = fc.constantFrom(
      't_key',
      'T Key',
      'a',
      'A',
      'a_date_key',
      'original_a',
      'snapshot_date',
      'null',
      'No',
      '01',
      '<<',
      '~',
      'a: b',
      '# x',
      'x\n  y: z',
      '\u2028',
      '\uFEFF',
      '\u0085',
      'a ',
      '__proto__',
    );
    const text = fc.oneof(
      awkward,
      fc.string({ unit: 'binary', minLength: 1, maxLength: 5 }),
      fc.string({ minLength: 1 }),
    );
    const column = fc.record({
      name: text,
      type: fc.constantFrom('varchar', 'timestamp', 'boolean'),
      comment: text,
      category: fc.constant('code'),
      values: fc.uniqueArray(text, { maxLength: 3 }),
    });
    const columns = fc.uniqueArray(column, { minLength: 1, selector: ({ name }) => name });
    const property = fc.property(fc.oneof(fc.constant('t'), text), columns, fc.boolean(), (name, columns, isProven) => {
      const key = [columns[0].name];
      const foreignKeys = columns.slice(1, 3).map((child) => link([child.name], name, key));
      const tables = [
        table(name, {}, { key, columns, foreignKeys, notes: [name], verdict: isProven ? 'key' : 'broken-key' }),
      ];
      const { text: written, spec } = seed(tables);
      expect(seed(tables, { existing: written }).text).toBe(written);
      expect(Object.keys(parse(written).models ?? {})).toHaveLength(isProven ? 1 : 0);
      if (!isProven) return;
      const [model] = spec.models;
      expect([model.source, model.businessKey]).toEqual([name, key]);
      expect([...model.columns].map(([source, rule]) => [source, rule.description])).toEqual(
        columns.map((one) => [one.name, one.comment]),
      );
      expect(findCollision(builtColumns(model))).toBeUndefined();
    });
    fc.assert(property, { seed: 11, numRuns: 300 });
  });
});
