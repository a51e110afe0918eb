import type { Column, Row, Table } from '../connectors/connection.js';
import { nullPartitionLiteral } from '../connectors/null-partition.js';
import type { Dialect } from '../dialects/dialect.js';
import { KeyprobeError } from '../errors.js';

export type { Column, Row, Table };

/** The rows of one table that are in scope, and the way to ask about them. */
export interface Subject {
  readonly table: Table;
  readonly dialect: Dialect;
  /** The scope, as a condition. */
  readonly filter?: string;
  /** The scope is less than the whole table. */
  readonly narrowed?: boolean;
  ask(activity: string, sql: string): Promise<readonly Row[]>;
}

/** The table's columns with the NULL partition as NULL, where it is in scope and the engine reads it as text. */
function columnsWithNulls({ table, dialect, filter }: Subject): string | undefined {
  const markers = table.columns.map((column) => {
    const marker = nullPartitionLiteral(dialect, column, table.partitionColumns);
    return marker && filter?.includes(marker) ? marker : undefined;
  });
  if (!markers.some(Boolean)) return undefined;
  const names = table.columns.map(({ name }) => dialect.name(name));
  return names
    .map((name, index) => (markers[index] ? `nullif(${name}, ${markers[index]}) as ${name}` : name))
    .join(', ');
}

/** What follows FROM for the rows in scope. `portable` gives SQL that also runs outside this connection. */
export function rowsOf(subject: Subject, portable = false): string {
  const { table, filter } = subject;
  const relation = (portable && table.portableRelation) || table.relation;
  return filter === undefined
    ? relation
    : `(select ${columnsWithNulls(subject) ?? '*'} from ${relation} where ${filter})`;
}

function narrowedBy(subject: Subject, condition: string): Subject {
  const { filter } = subject;
  return { ...subject, narrowed: true, filter: filter === undefined ? condition : `${filter} and ${condition}` };
}

/** The rows in scope that have one of the given values in a column. */
export function narrowedTo(subject: Subject, { name, type }: Column, values: readonly string[]): Subject {
  const { dialect } = subject;
  return narrowedBy(
    subject,
    `${dialect.name(name)} in (${values.map((value) => dialect.literal(value, type)).join(', ')})`,
  );
}

/** The rows in which one column lies in a range. Rows that agree in that column are all in it or all outside. */
export interface Slice {
  readonly column: Column;
  readonly from: string;
  readonly to: string;
}

export function slicedTo(subject: Subject, { column: { name, type }, from, to }: Slice): Subject {
  const { dialect } = subject;
  return narrowedBy(
    subject,
    `${dialect.name(name)} between ${dialect.literal(from, type)} and ${dialect.literal(to, type)}`,
  );
}

/** A column of the rows aliased `t`, in the form in which it is grouped and joined. */
export function columnValue({ dialect }: Subject, column: Column): string {
  return dialect.comparable(`t.${dialect.name(column.name)}`, column.type);
}

/** c0, c1, ...: names of our own, so that a user's names cannot collide with the rest of a statement. */
export function slots(columns: readonly unknown[], prefix = 'c'): string[] {
  return columns.map((_, index) => `${prefix}${index}`);
}

/** A subquery of the given columns under their slots. */
export function projection(subject: Subject, columns: readonly Column[], tail = ''): string {
  const list = columns.map((column, index) => `${columnValue(subject, column)} as c${index}`).join(', ');
  return `(select ${list} from ${rowsOf(subject)} t${tail && ` ${tail}`})`;
}

export function equalSlots(columns: readonly unknown[], left: string, right: string): string {
  return slots(columns)
    .map((slot) => `${left}.${slot} = ${right}.${slot}`)
    .join(' and ');
}

const longestText = 64;

/** Text that is equal where the values are equal, and short however long they are. */
export function shortText({ dialect }: Subject, expression: string, { type }: Column): string {
  const text = dialect.toText(expression, type);
  if (type.kind !== 'text' && type.kind !== 'binary') return text;
  const digest = `concat(substr(${text}, 1, ${longestText / 2}), ${dialect.md5(text)})`;
  return `case when length(${text}) >= ${longestText} then ${digest} else ${text} end`;
}

/** Whether text from `shortText` stands for a longer value. */
export function isShortened(text: string): boolean {
  return text.length >= longestText;
}

/** Why an engine cannot be asked whether two of the column's values are equal, if it cannot. */
export function whyIncomparable({ type }: Column): string | undefined {
  if (type.kind === 'nested') return 'it is nested, and engines disagree on when nested values are equal';
  const known = type.kind !== 'other' || /^(interval|ipaddress|inet|bit|bignum|varint)/i.test(type.sql);
  return known ? undefined : 'its type has no equality';
}

/** The row of an aggregate with no GROUP BY. Anything else is a fault, and must not be read as zeros. */
export async function askOneRow(subject: Subject, activity: string, sql: string): Promise<Row> {
  const [row, ...more] = await subject.ask(activity, sql);
  if (row && more.length === 0) return row;
  throw new KeyprobeError('The engine did not answer a count with one row. Run the command again.');
}

/** An aggregate's counts. A sum over no rows is NULL, and is read as 0. */
export async function askCounts(subject: Subject, activity: string, sql: string): Promise<number[]> {
  return (await askOneRow(subject, activity, sql)).map(Number);
}
