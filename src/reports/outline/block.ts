import { printable, printableLines } from '../../printable.js';
import type { Phrase } from './phrase.js';

export type Tone = 'good' | 'warning' | 'bad';

export interface Cell {
  readonly text: Phrase;
  readonly tone?: Tone;
  /** From 0 to 1, for the formats that draw a bar. */
  readonly share?: number;
}

/** A label and what is said under it. */
export interface Fact {
  readonly label: string;
  readonly lines: readonly Phrase[];
}

export interface Heading {
  readonly label: string;
  readonly numeric?: boolean;
  /** A narrow terminal may leave the column out. */
  readonly optional?: boolean;
}

export interface Grid {
  readonly kind: 'grid';
  readonly title: string;
  readonly headings: readonly Heading[];
  readonly rows: readonly (readonly Cell[])[];
  readonly footnote?: string;
  /** Reference matter, which a format may fold away. */
  readonly long?: boolean;
}

export interface Sql {
  readonly kind: 'sql';
  readonly title: string;
  readonly sql: string;
  /** It repeats a finding that the reader asked about or has to act on. */
  readonly wanted: boolean;
}

/** What a report says is decided once, as blocks. Their text is printable; a format escapes it and lays it out. */
export type Block = { readonly kind: 'facts'; readonly facts: readonly Fact[] } | Grid | Sql;

export function fact(label: string, lines: readonly (Phrase | undefined)[]): Fact {
  return { label, lines: lines.filter((line) => line !== undefined) };
}

/** Leaves out the facts with nothing to say, and the block if none is left. */
export function facts(...candidates: readonly Fact[]): Block[] {
  const said = candidates.filter(({ lines }) => lines.length > 0);
  return said.length > 0 ? [{ kind: 'facts', facts: said }] : [];
}

export function keepColumns(whole: Grid, keep: (heading: Heading, index: number) => boolean): Grid {
  const kept = whole.headings.map(keep);
  const narrowed = <T>(row: readonly T[]): T[] => row.filter((_, i) => kept[i]);
  return { ...whole, headings: narrowed(whole.headings), rows: whole.rows.map(narrowed) };
}

/** Leaves out the columns with nothing in them, and the grid if it has no rows. */
export function grid(content: Omit<Grid, 'kind'>): Grid[] {
  if (content.rows.length === 0) return [];
  const headings = content.headings.map((heading) => ({ ...heading, label: printable(heading.label) }));
  const isUsed = (_: Heading, i: number): boolean => content.rows.some((row) => row[i]?.text.some((span) => span.text));
  return [keepColumns({ kind: 'grid', ...content, headings }, isUsed)];
}

export function sql(title: string, statement: string | undefined, wanted: boolean): Block[] {
  if (statement === undefined) return [];
  // Tabs and Windows line ends in a user's filter are layout: spelled out, they would break the statement.
  const text = statement.replaceAll('\r\n', '\n').replace(/[^\t]+/g, printableLines);
  return [{ kind: 'sql', title: printable(title), sql: text, wanted }];
}
