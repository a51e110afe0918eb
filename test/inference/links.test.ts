import { expect, test } from 'vitest';
import { profileQueries } from '../support/tables.js';

const rows = (count, columns) => `select ${columns} from range(${count}) t(i)`;

async function linksOf(queries) {
  return Object.values(await profileQueries(queries)).flatMap(({ name, foreignKeys }) =>
    foreignKeys.map(
      ({ columns, table, references, orphanRows }) => `${name}(${columns}) ${table}(${references}) ${orphanRows}`,
    ),
  );
}

test('follows names, roles and self-references, and counts orphans', async () => {
  const links = await linksOf({
    depots: rows(12, 'i + 1 id, i * 2 + 1 manager_id'),
    staff: rows(60, 'i + 1 staff_id, nullif(i // 8, 0) reports_to, i % 12 + 1 depot_id'),
    trips: rows(500, 'i + 1 id, i % 12 + 1 from_depot_id, if(i < 3, 99, i % 5 + 1) to_depot_id'),
  });
  expect(links).toEqual([
    'depots(manager_id) staff(staff_id) 0',
    'staff(reports_to) staff(staff_id) 0',
    'staff(depot_id) depots(id) 0',
    'trips(from_depot_id) depots(id) 0',
    'trips(to_depot_id) depots(id) 3',
  ]);
});

test('does not link numbers that merely fit', async () => {
  const links = await linksOf({
    clients: rows(50, 'i + 1 client_id'),
    visits: rows(900, 'i + 1 visit_id, i % 5 + 1 rating, i % 50 + 1 quantity, i % 7 + 1 channel_id, i % 31 + 1 slot'),
  });
  expect(links).toEqual([]);
});

test('links codes whose names say nothing', async () => {
  const links = await linksOf({
    ports: rows(40, "'P' || chr(65 + i::int % 26) || i code, 'port ' || i title"),
    sailings: rows(900, "i id, 'P' || chr(65 + i::int % 20) || i % 20 origin"),
  });
  expect(links).toEqual(['sailings(origin) ports(code) 0']);
});

test('links several columns, in any order and under other names', async () => {
  const links = await linksOf({
    halls: rows(30, "'wing ' || i // 5 wing, 'H' || (i % 5 + i // 5) hall_no, 20 + i % 4 capacity"),
    talks: rows(300, "i talk_id, 'H' || (i % 5 + i % 30 // 5) place, 'wing ' || i % 30 // 5 site"),
  });
  expect(links).toEqual(['talks(site,place) halls(wing,hall_no) 0']);
});

test('links a column of numbers to ids that are text', async () => {
  const links = await linksOf({
    clients: rows(50, "if(i = 0, 'house', i::text) client_id"),
    visits: rows(200, 'i visit_id, i % 40 + 1 client_id'),
  });
  expect(links).toEqual(['visits(client_id) clients(client_id) 0']);
});

test('sends a few queries per table, however many pairs of columns fit', async () => {
  const table = (n) => [
    `area${n}`,
    rows(60, `i + 1 id, i % 30 + 1 area${n >> 1}_id, i % 60 + 1 - i % 2 x, i % 9 kind`),
  ];
  const tables = Object.values(
    await profileQueries(Object.fromEntries(Array.from({ length: 40 }, (_, n) => table(n + 1)))),
  );
  expect(tables.flatMap(({ foreignKeys }) => foreignKeys)).toHaveLength(39);
  expect(Math.max(...tables.map(({ cost }) => cost.queries))).toBeLessThanOrEqual(7);
});

test('does not link a wide table of small numbers to itself', async () => {
  const { samples } = await profileQueries({
    samples: rows(200, `i id, ${Array.from({ length: 200 }, (_, n) => `hash(i + ${n}) % ${n + 2} sample_${n}`)}`),
  });
  expect(samples.foreignKeys).toEqual([]);
  expect(samples.cost.queries).toBeLessThan(10);
});
