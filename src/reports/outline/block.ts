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

/** What a report says is decided once, as blocks. A format only decides how a block looks. */
export type Block = { readonly kind: 'facts'; readonly facts: readonly Fact[] } | Grid | Sql;

export function fact(label: string, lines: readonly (Phrase | undefined)[]): Fact {
  return { label, lines: lines.filter((line) => line !== undefined) };
}

/** Leaves out the facts with nothing to say, and the block if none is left. */
export function facts(...candidates: readonly Fact[]): Block[] {
  const said = candidates.filter(({ lines }) => lines.length > 0);
  return said.length > 0 ? [{ kind: 'facts', facts: said }] : [];
}

/** Leaves out the columns with nothing in them, and the grid if it has no rows. */
export function grid(content: Omit<Grid, 'kind'>): Grid[] {
  if (content.rows.length === 0) return [];
  const used = content.headings.map((_, i) => content.rows.some((row) => row[i]?.text.some((span) => span.text)));
  const headings = content.headings.filter((_, i) => used[i]);
  return [{ kind: 'grid', ...content, headings, rows: content.rows.map((row) => row.filter((_, i) => used[i])) }];
}

export function sql(title: string, statement: string | undefined, wanted: boolean): Block[] {
  return statement === undefined ? [] : [{ kind: 'sql', title, sql: statement, wanted }];
}
