import { duckdb } from '../../../dialects/duckdb.js';
import type { Row } from '../../connection.js';
import { foldName } from './column-names.js';
import { type FileSet, isFolderColumn } from './file-set.js';

/** Files that one SELECT reads. It gives their columns as the text that was written, then their folders' columns. */
export interface TextPart {
  readonly names: readonly string[];
  readonly select: string;
  /** Absent where `select` reads temporary copies. */
  readonly portableSelect?: string;
  /** The first rows. */
  readonly sample: readonly Row[];
}

/** A table's rows as text, whatever kind of file they are in. */
export interface TextSource {
  readonly parts: readonly TextPart[];
  readonly isSampleWhole: boolean;
  /** Columns with a blank header. One that has no values either is only a stray separator. */
  readonly unnamed: readonly string[];
  /** Columns that hold JSON objects or arrays. */
  readonly nested: readonly string[];
  /** The rows may have been laid out for people, with empty rows and a row of totals among them. */
  readonly isSheetLike: boolean;
  readonly notes: readonly string[];
}

export interface NamedValue {
  readonly name: string;
  readonly sql: string;
}

export interface SampledColumn {
  readonly name: string;
  readonly sample: readonly (string | null)[];
}

export function selectItem({ name, sql }: NamedValue): string {
  return sql === duckdb.name(name) ? sql : `${sql} as ${duckdb.name(name)}`;
}

export function selectText(values: readonly NamedValue[], from: string, set: FileSet): string {
  const own = values.filter(({ name }) => !isFolderColumn(name, set)).map(selectItem);
  return `select ${[...own, ...set.folderColumns.map(({ name }) => duckdb.name(name))].join(', ')} from ${from}`;
}

/** The columns of all parts, each spelled as where it first occurs. */
export function sampledColumns({ parts }: TextSource, set: FileSet): SampledColumn[] {
  const columns = new Map<string, SampledColumn>();
  for (const { names, sample } of parts) {
    names.forEach((name, index) => {
      const key = foldName(name);
      const known = columns.get(key) ?? { name, sample: [] };
      columns.set(key, { ...known, sample: [...known.sample, ...sample.map((row) => row[index] ?? null)] });
    });
  }
  return [...columns.values()].filter(({ name }) => !isFolderColumn(name, set));
}

export function unionOf(selects: readonly string[]): string {
  return `(${selects.join(' union all by name ')})`;
}
