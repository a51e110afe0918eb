import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exitCodeOf } from '../../src/result/exit-code.js';
import { checkSpec } from '../../src/spec/check-spec.js';
import { spec } from '../../src/spec/write-spec.js';
import { describeEngines } from '../support/engines.js';

const stateComment = '订单状态 1:已创建 2:交易成功';

describeEngines('seeding a spec', (sandbox) => {
  test('takes labels from comments, names no connection, and passes its check', async () => {
    const { db, engine, folder } = sandbox;
    const ids = Array.from({ length: 40 }, (_, i) => i + 1);
    await sandbox.createTable(
      'ods_customer',
      { customer_id: 'bigint', dt: 'varchar' },
      ids.flatMap((id) => [
        [id, '20240301'],
        [id, '20240302'],
      ]),
    );
    await sandbox.createTable(
      'ods_order',
      { order_id: 'bigint', customer_id: 'bigint', state: 'int' },
      ids.map((id) => [1000 + id, (id % 25) + 1, (id % 2) + 1]),
    );
    await sandbox.run(
      engine === 'hive' || engine === 'spark'
        ? `alter table ods_order change column state state int comment '${stateComment}'`
        : `comment on column ods_order.state is '${stateComment}'`,
    );
    const output = join(folder, 'model.yaml');
    const [customer, order] = (await spec({ db, output })).spec.models;
    expect(customer).toMatchObject({
      name: 'dim_customer',
      source: 'ods_customer',
      history: { kind: 'snapshot', column: 'dt' },
      partition: 'dt',
    });
    expect(order.foreignKeys).toEqual([{ columns: ['customer_id'], model: 'dim_customer' }]);
    expect(Object.fromEntries(order.columns.get('state').codes)).toEqual({ 1: '已创建', 2: '交易成功' });
    expect(readFileSync(output, 'utf8')).not.toMatch(/:\/\/|\.duckdb/);
    expect(exitCodeOf(await checkSpec(output, { db }))).toBe(0);
  });
});
