import { columnList } from '../wording.js';
import { askCounts, type Column, equalSlots, type Row, rowsOf, type Subject, slots } from './subject.js';

/** Columns of a child that are meant to name a row of a parent. */
export interface Link {
  readonly child: Subject;
  readonly columns: readonly Column[];
  readonly parent: Subject;
  readonly references: readonly Column[];
}

export interface OrphanCount {
  readonly rows: number;
  readonly nullRows: number;
  readonly orphanRows: number;
  /** Distinct NULL-free combinations in the child, and how many of them have no parent. */
  readonly values: number;
  readonly orphanValues: number;
}

const families: Readonly<Record<string, string>> = {
  integer: 'number',
  decimal: 'number',
  float: 'number',
  date: 'time',
  timestamp: 'time',
};

/** Engines either refuse to compare text with a number or round both, so such sides are compared as text. */
function sideOf(subject: Subject, alias: string, columns: readonly Column[], opposite: readonly Column[]): string[] {
  const family = (column?: Column): string | undefined => column && (families[column.type.kind] ?? column.type.kind);
  return columns.map((column, index) => {
    const name = `${alias}.${subject.dialect.name(column.name)}`;
    return family(column) === family(opposite[index]) ? name : subject.dialect.toText(name, column.type);
  });
}

/** The child's distinct combinations as `c`, with their row count, joined to the parent's as `p`. */
function joined({ child, columns, parent, references }: Link): string {
  const distinct = (subject: Subject, values: readonly string[]): string =>
    `(select ${values.map((value, index) => `${value} as c${index}`).join(', ')}, count(*) as n from ${rowsOf(subject)} t group by ${values.join(', ')})`;
  const left = distinct(child, sideOf(child, 't', columns, references));
  const right = distinct(parent, sideOf(parent, 't', references, columns));
  return `${left} c left join ${right} p on ${equalSlots(columns, 'c', 'p')}`;
}

function present({ columns }: Link): string {
  return slots(columns, 'c.c')
    .map((name) => `${name} is not null`)
    .join(' and ');
}

function activityOf({ columns, parent }: Link): string {
  return `following ${columnList(columns.map(({ name }) => name))} to ${parent.table.name}`;
}

export async function countOrphans(link: Link): Promise<OrphanCount> {
  const orphan = `${present(link)} and p.n is null`;
  const total = (condition: string, each: string): string => `sum(case when ${condition} then ${each} else 0 end)`;
  const sql = `select sum(c.n), ${total(present(link), 'c.n')}, ${total(orphan, 'c.n')}, ${total(present(link), '1')}, ${total(orphan, '1')} from ${joined(link)}`;
  const [rows = 0, linked = 0, orphanRows = 0, values = 0, orphanValues = 0] = await askCounts(
    link.child,
    activityOf(link),
    sql,
  );
  return { rows, nullRows: rows - linked, orphanRows, values, orphanValues };
}

/** The values with the most orphan rows. */
export async function findOrphans(link: Link): Promise<readonly Row[]> {
  const texts = link.columns.map(({ type }, index) => `${link.child.dialect.toText(`c.c${index}`, type)} as v${index}`);
  const order = ['n desc', ...slots(texts, 'v')].join(', ');
  const sql = `select c.n as n, ${texts.join(', ')} from ${joined(link)} where ${present(link)} and p.n is null order by ${order} limit 5`;
  return (await link.child.ask(activityOf(link), sql)).map((row) => row.slice(1));
}

/** A statement for a person to run: it lists the orphan rows. */
export function orphanSql({ child, columns, parent, references }: Link): string {
  const left = sideOf(child, 'c', columns, references);
  const right = sideOf(parent, 'p', references, columns);
  return [
    'select c.*',
    `from ${rowsOf(child, true)} c`,
    `left join ${rowsOf(parent, true)} p on ${left.map((value, index) => `${value} = ${right[index]}`).join(' and ')}`,
    `where ${left.map((value) => `${value} is not null`).join(' and ')} and ${right[0]} is null`,
    'limit 100',
  ].join('\n');
}
