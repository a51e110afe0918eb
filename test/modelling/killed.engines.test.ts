import { expect, test, vi } from 'vitest';
import { describeBuilds } from './support.js';

// A killed process sends nothing more, not even what would clear up. The engine itself is real.
const kill = vi.hoisted(() => ({ when: undefined, dead: false }));

vi.mock('../../src/connectors/connect.js', async (importOriginal) => {
  const { connect } = await importOriginal();
  return {
    async connect(options) {
      const connection = await connect(options);
      const execute = connection.execute.bind(connection);
      connection.execute = (sql, signal) => {
        kill.dead ||= kill.when?.(sql) ?? false;
        return kill.dead ? Promise.reject(new Error('killed')) : execute(sql, signal);
      };
      return connection;
    },
  };
});

const models = {
  dim_price: { source: 'price', businessKey: ['id'], history: { kind: 'versions', column: 'since' } },
  dim_stock: { source: 'stock', businessKey: ['id'], history: { kind: 'snapshot', column: 'dt' }, partition: 'dt' },
};

const writes = /^(with|insert|alter|drop|delete|merge|commit)\b/;

describeBuilds('a killed build', ({ isSlow, source, build, select }) => {
  const rows = () => select("select 'price', id from @dim_price union all select 'stock', id from @dim_stock");

  async function deliver(id) {
    const day = `2024-01-${10 + id}`;
    await source('price', { id: 'integer', since: 'varchar' }, [[id, day]]);
    await source('stock', { id: 'integer', dt: 'varchar' }, [[id, day]]);
  }

  /** Whether there was a statement to be killed at. */
  async function buildUntil(when, spec = models) {
    Object.assign(kill, { when, dead: false });
    await build(spec).catch((error) => expect(error.message).toBe('killed'));
    const { dead } = kill;
    Object.assign(kill, { when: undefined, dead: false });
    return dead;
  }

  const upTo = (last) =>
    ['price', 'stock'].flatMap((name) => Array.from({ length: last }, (_, i) => `${name}|${i + 1}`));

  test('loses no history, and the next run completes it', async () => {
    await deliver(1);
    await build(models);
    await deliver(2);

    if (isSlow) {
      // A changed rule makes every engine swap tables. Between the two renames, the table has no name.
      const changed = { ...models, dim_price: { ...models.dim_price, columns: { id: { description: 'new' } } } };
      expect(await buildUntil((sql) => /rename to \S+dim_price\W$/.test(sql), changed)).toBe(true);
    } else {
      for (let survived = 0, killed = true; killed; survived++) {
        let left = survived;
        killed = await buildUntil((sql) => writes.test(sql) && left-- === 0);
        expect(await rows()).toEqual(upTo(killed ? 1 : 2));
      }
    }

    await build(models);
    expect(await rows()).toEqual(upTo(2));
  });
});
