import fc from 'fast-check';
import { expect, test } from 'vitest';
import { visitMinimalHittingSets } from '../../src/inference/search/hitting-sets.js';
import { profileQueries } from '../support/tables.js';

const subsetsOf = (items) => items.reduce((sets, item) => sets.flatMap((set) => [set, [...set, item]]), [[]]).slice(1);
const minimalAmong = (sets) =>
  sets.filter((set) => !sets.some((other) => other.length < set.length && other.every((item) => set.includes(item))));
const spelled = (sets) => sets.map((set) => set.toSorted().join()).sort();

/** Per type, SQL for its values. */
const types = [
  ['0', '1', '12', '2', '9007199254740992', '9007199254740993'].map((value) => `${value}::bigint`),
  ["''", "'a'", "'A'", "'a '", "'1'", "repeat('x', 70)"],
  ['0.5', '1.5', '2', '0', '1e300', '-1'].map((value) => `${value}::double`),
  [0, 1, 2, 3, 40, 500].map((days) => `date '2020-02-27' + ${days}`),
  [0, 1, 2, 3, 4, 5].map((micros) => `timestamp '2020-01-01' + to_microseconds(${micros})`),
];

const tables = fc
  .array(fc.record({ type: fc.nat(types.length - 1), values: fc.integer({ min: 1, max: 6 }), nullable: fc.nat(4) }), {
    minLength: 1,
    maxLength: 7,
  })
  .chain((columns) => {
    const cell = ({ values, nullable }) => (nullable === 0 ? fc.option(fc.nat(values - 1)) : fc.nat(values - 1));
    return fc.record({
      columns: fc.constant(columns),
      rows: fc.array(fc.tuple(...columns.map(cell)), { minLength: 1, maxLength: 25 }),
    });
  });

const names = ['p', 'q', 'r', 's', 'u', 'w', 'x'];

function countsOf(rows, positions) {
  const present = rows
    .map((row) => positions.map((position) => row[position]))
    .filter((values) => !values.includes(null));
  return { nullRows: rows.length - present.length, duplicateRows: present.length - new Set(present.map(String)).size };
}

function expectAgreement(table, width, rows) {
  const positionsOf = (columns) => columns.map((name) => names.indexOf(name));
  const isKey = (positions) => Object.values(countsOf(rows, positions)).every((count) => count === 0);
  const minimal = minimalAmong(subsetsOf([...Array(width).keys()]).filter(isKey));
  expect(table.rows).toBe(rows.length);
  expect(spelled(table.minimalKeys.map(positionsOf))).toEqual(spelled(minimal));
  expect(table.verdict).toBe(minimal.length > 0 ? 'key' : 'no-key');
  for (const { columns } of [...(table.key ? [table.key] : []), ...table.alternatives]) {
    expect(spelled(minimal)).toContain(positionsOf(columns).toSorted().join());
  }
}

test('agrees with brute force on small tables with NULLs, repeats and mixed types', async () => {
  const samples = fc.sample(tables, { seed: 20270102, numRuns: 150 });
  const queryOf = ({ columns, rows }) => {
    const cell = (value, index) =>
      value === null ? `if(false, ${types[columns[index].type][0]}, null)` : types[columns[index].type][value];
    return `from (values ${rows.map((row) => `(${row.map(cell)})`)}) t(${names.slice(0, columns.length)})`;
  };
  const reports = await profileQueries(
    Object.fromEntries(samples.map((sample, index) => [`case${index}`, queryOf(sample)])),
    { all: true },
  );
  for (const [index, { columns, rows }] of samples.entries())
    expectAgreement(reports[`case${index}`], columns.length, rows);
  expect(new Set(Object.values(reports).map(({ verdict }) => verdict))).toEqual(new Set(['key', 'no-key']));
});

test('agrees with brute force where the sample holds a part of the rows only', async () => {
  const sizes = fc.array(fc.constantFrom(2, 9, 60, 700, 6000, 400_000), { minLength: 6, maxLength: 6 });
  for (const [run, domains] of fc.sample(sizes, { seed: 7, numRuns: 6 }).entries()) {
    let state = run + 1;
    const draw = (size) => {
      state = (state * 48271) % 2147483647;
      return state % size;
    };
    const rows = Array.from({ length: 7000 }, () => domains.map(draw));
    const lists = domains.map(
      (_, index) => `unnest(string_split('${rows.map((row) => row[index])}', ','))::int as ${names[index]}`,
    );
    const { data } = await profileQueries({ data: `select ${lists}` }, { all: true, tolerance: 0 });
    expectAgreement(data, domains.length, rows);
  }
});

test('visits each minimal hitting set once', () => {
  const families = fc.array(fc.uniqueArray(fc.nat(7), { minLength: 1 }), { minLength: 1, maxLength: 70 });
  fc.assert(
    fc.property(families, (sets) => {
      const visited = [];
      visitMinimalHittingSets({ sets, maxSteps: 1e6, visit: (set) => visited.push([...set]) > 0 });
      const hitting = subsetsOf([...Array(8).keys()]).filter((members) =>
        sets.every((set) => set.some((member) => members.includes(member))),
      );
      expect(spelled(visited)).toEqual(spelled(minimalAmong(hitting)));
    }),
    { seed: 3, numRuns: 200 },
  );
});
