import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeBuilds, faultsOf, keyOf, lines, uniqueName } from './support.js';

const days = ['2024-01-01', '2024-01-02', '2024-01-03'];
const day = fc.constantFrom(...days);
const instant = fc.tuple(day, fc.constantFrom('00:00:00', '09:00:00', '17:30:00')).map((parts) => parts.join(' '));
const id = fc.integer({ min: 1, max: 3 });

/** Versions come in any order and some come twice. Facts may name no parent, an unknown one or no time. */
const history = (minLength) =>
  fc.record({
    versions: fc.uniqueArray(fc.tuple(id, instant, day), { selector: String, minLength, maxLength: 24, size: 'max' }),
    snapshots: fc.uniqueArray(fc.tuple(id, day), { selector: String, minLength: 1, maxLength: 6 }),
    facts: fc.array(fc.tuple(fc.option(fc.integer({ min: 1, max: 4 })), fc.option(instant), day), {
      minLength,
      maxLength: 40,
      size: 'max',
    }),
  });

function referenceKey(versions, [parent, at, loaded]) {
  const known = versions.filter((version) => version.id === parent && version.loaded <= loaded);
  known.sort((left, right) => left.time.localeCompare(right.time));
  return (known.findLast(({ time }) => at === null || time <= at) ?? known[0])?.key ?? null;
}

function reference({ versions, snapshots, facts }) {
  const firstCopies = versions
    .filter(
      ([id, time, loaded]) => !versions.some((other) => other[0] === id && other[1] === time && other[2] < loaded),
    )
    .map(([id, time, loaded]) => ({ id, time, loaded, key: keyOf(String(id), time) }));
  const copies = snapshots.map(([id, loaded]) => ({
    id,
    time: `${loaded} 00:00:00`,
    loaded,
    key: keyOf(String(id), loaded),
  }));
  return lines([
    ...firstCopies.map(({ key, loaded }) => [key, loaded, 'version', '']),
    ...copies.map(({ key, loaded }) => [key, loaded, 'snapshot', '']),
    ...facts.map((fact, index) => [
      keyOf(String(index)),
      fact[2],
      referenceKey(firstCopies, fact),
      referenceKey(copies, fact),
    ]),
  ]);
}

describeBuilds('random histories', ({ isSlow, source, build, select }) => {
  async function load({ versions, snapshots, facts }) {
    await source('item', { id: 'integer', changed_at: 'timestamp', dt: 'varchar' }, versions);
    await source('shop', { id: 'integer', dt: 'varchar' }, snapshots);
    const numbered = facts.map((fact, index) => [index, ...fact]);
    await source('sale', { sale_id: 'integer', parent_id: 'integer', sold_at: 'timestamp', dt: 'varchar' }, numbered);
  }

  function project() {
    const [item, shop, sale] = ['item', 'shop', 'sale'].map(uniqueName);
    const link = (model, as) => ({ columns: ['parent_id'], model, as, asOf: 'sold_at' });
    const models = {
      [item]: {
        source: 'item',
        businessKey: ['id'],
        history: { kind: 'versions', column: 'changed_at' },
        partition: 'dt',
      },
      [shop]: { source: 'shop', businessKey: ['id'], history: { kind: 'snapshot', column: 'dt' }, partition: 'dt' },
      [sale]: {
        source: 'sale',
        businessKey: ['sale_id'],
        partition: 'dt',
        foreignKeys: [link(item, 'item'), link(shop, 'shop')],
      },
    };
    return {
      build: async (options) => expect(faultsOf(await build(models, options))).toEqual([]),
      rows: () =>
        select(`select ${item}_key, dt, 'version', '' from @${item}
          union all select ${shop}_key, dt, 'snapshot', '' from @${shop}
          union all select ${sale}_key, dt, item_key, shop_key from @${sale}`),
    };
  }

  test('a full build, a second one and daily builds in any order agree with the reference', async () => {
    const property = fc.asyncProperty(history(isSlow ? 20 : 1), async (data) => {
      await load(data);
      const expected = reference(data);

      const full = project();
      await full.build();
      expect(await full.rows()).toEqual(expected);

      // The last day comes first, so earlier ones take versions from it. Building it again relinks its facts.
      const daily = project();
      await daily.build({ date: days[2] });
      if (isSlow) await daily.build({ to: days[1] });
      else for (const date of days.slice(0, 2)) await daily.build({ date });
      await daily.build({ from: days[2] });
      expect(await daily.rows()).toEqual(expected);

      if (isSlow) return;
      await full.build();
      expect(await full.rows()).toEqual(expected);
    });
    await fc.assert(property, { seed: 5, numRuns: isSlow ? 1 : 4, endOnFailure: true });
  });
});
