import type { Column, Table } from '../../probes/subject.js';
import type { TimeFormat } from '../../time-format.js';
import {
  type ColumnName,
  endingIn,
  holdsName,
  mentions,
  readColumnName,
  sharedTag,
  tableWords,
  wordsOf,
} from './names.js';
import { ownership } from './ownership.js';
import * as vocabulary from './vocabulary.js';

/** What a column is for, as far as its name, comment, type and values tell. */
export type Role =
  | 'own-id'
  | 'identifier'
  | 'reference'
  | 'natural-id'
  | 'ordinal'
  | 'period'
  | 'load-date'
  | 'update-time'
  | 'start-time'
  | 'event-time'
  | 'end-time'
  | 'audit'
  | 'label'
  | 'plain'
  | 'flag'
  | 'technical-id'
  | 'prose'
  | 'measure';

export interface Meaning {
  readonly name: ColumnName;
  readonly role: Role;
  /** Its comment calls it the key. */
  readonly declared: boolean;
  /** What its comment names, where that is an identifier. */
  readonly commentStem: readonly string[];
  /** The table is named after what it identifies, as `order_lines` is after `order_id`. */
  readonly inTableName: boolean;
}

export interface ColumnShape {
  readonly column: Column;
  readonly distinct: number;
  /** Some of its distinct values. */
  readonly values: readonly string[];
  readonly timeFormat?: TimeFormat;
}

/** The names that a table goes by: its own and its comment's. */
export function namesOfTable({ name, comment }: Pick<Table, 'name' | 'comment'>): string[][] {
  const names = [tableWords(name), ...(comment && comment.length <= 30 ? [tableWords(comment)] : [])];
  return names.filter((words) => words.length > 0);
}

export function isNamedAsHistory(table: Table): boolean {
  return namesOfTable(table).some((words) => mentions(words, vocabulary.historyWords));
}

function timeRole(words: readonly string[], isPartition: boolean): Role {
  if (isPartition || vocabulary.loadNames.has(words.join(''))) return 'load-date';
  if (mentions(words, vocabulary.updateWords)) return 'update-time';
  if (mentions(words, vocabulary.creationWords)) return 'audit';
  if (mentions(words, vocabulary.loadWords)) return 'load-date';
  if (mentions(words, vocabulary.startWords)) return 'start-time';
  return mentions(words, vocabulary.endWords) ? 'end-time' : 'event-time';
}

function roleByName({ words, marker, stem }: ColumnName): Role | undefined {
  const last = words.at(-1) ?? '';
  const ends = (entries: ReadonlySet<string>): boolean => endingIn(last, entries) !== undefined;
  if (words.join('') === 'rowguid' || words.join('') === 'rowid') return 'technical-id';
  if (last === 'by' || stem.at(-1) === 'by') return 'audit';
  if (marker && /^(etl|load|batch|job)$/.test(stem.at(-1) ?? '') && stem.length > 1) return 'audit';
  if (vocabulary.ordinalWords.has(last) || /(行号|序号|版本号)$/.test(last)) return 'ordinal';
  if (
    marker &&
    stem.some((word, index) => vocabulary.ordinalWords.has(word) && index >= stem.length - (word === 'line' ? 2 : 1))
  )
    return 'ordinal';
  if (marker) return 'identifier';
  if (words.length > 1 && vocabulary.measureOpeners.has(words[0] ?? '')) return 'measure';
  if (ends(vocabulary.issuedIdWords)) return 'identifier';
  if (ends(vocabulary.naturalIdWords)) return 'natural-id';
  if (ends(vocabulary.measureWords)) return 'measure';
  if (ends(vocabulary.proseWords)) return 'prose';
  if (ends(vocabulary.periodWords)) return 'period';
  return ends(vocabulary.labelWords) ? 'label' : undefined;
}

function roleByValues({ column: { type }, values, distinct }: ColumnShape): Role {
  if (type.kind === 'boolean') return 'flag';
  if (type.kind === 'binary') return values.every((value) => value.length <= 48) ? 'technical-id' : 'prose';
  if (type.kind === 'uuid') return 'technical-id';
  if (type.kind !== 'text' || values.length === 0) return 'plain';
  const share = (pattern: RegExp): number => values.filter((value) => pattern.test(value)).length / values.length;
  if (share(/^[0-9a-f-]{32,}$/i) > 0.9) return 'technical-id';
  if (share(/^-?\d+[.,]\d+$/) > 0.9 && distinct > 20) return 'measure';
  if (share(/^\S+@\S+\.\S+$/) > 0.9) return 'natural-id';
  return share(/(\S+\s+){4}|.{64}|\p{Lo}{16}/u) > 0.5 ? 'prose' : 'plain';
}

function isTime({ column, timeFormat }: ColumnShape, { words, marker }: ColumnName, isPartition: boolean): boolean {
  if (column.type.kind === 'date' || column.type.kind === 'timestamp') return true;
  const last = words.at(-1) ?? '';
  const named = endingIn(last, vocabulary.timeWords) !== undefined || vocabulary.loadNames.has(words.join(''));
  if (timeFormat)
    return (
      named ||
      isPartition ||
      mentions(words, vocabulary.loadWords) ||
      (!marker && (column.type.kind === 'text' || timeFormat.grain === 'day'))
    );
  // Epoch numbers, and spellings that have more than one reading.
  return (
    named &&
    column.type.kind !== 'boolean' &&
    (mentions(words, vocabulary.updateWords) ||
      mentions(words, vocabulary.creationWords) ||
      /date|stamp|日期/.test(last))
  );
}

const mostLoads = 500;

function generalRole(
  shape: ColumnShape,
  name: ColumnName,
  commented: ColumnName | undefined,
  isPartition: boolean,
): Role {
  const { type } = shape.column;
  if (isTime(shape, name, isPartition)) {
    const role = timeRole(name.words, isPartition);
    // A stamp that the load sets row by row says when, but names no load.
    if (role === 'load-date' && !isPartition && type.kind === 'timestamp' && shape.distinct > mostLoads)
      return 'event-time';
    return role === 'event-time' && commented ? timeRole(commented.words, false) : role;
  }
  if (type.kind === 'time') return 'event-time';
  const named = roleByName(name) ?? (commented && roleByName(commented));
  const hasFractions =
    (type.kind === 'float' || type.kind === 'decimal') &&
    shape.values.some((value) => !Number.isInteger(Number(value)));
  if (hasFractions) return named === 'ordinal' ? named : 'measure';
  if (type.kind === 'boolean') return 'flag';
  // Spreadsheets and data frames turn whole ids into floats, so such a column is a measure only if nothing names it.
  if (!named && (type.kind === 'float' || (type.scale ?? 0) > 0)) return 'measure';
  if (named === 'measure' && type.kind === 'text' && shape.values.some((value) => /\p{L}/u.test(value)))
    return roleByValues(shape);
  return named ?? roleByValues(shape);
}

/** Reads each column of a table. `otherTables` are the names of the tables beside it, as words. */
export function readMeanings(
  table: Table,
  shapes: readonly ColumnShape[],
  otherTables: readonly (readonly string[])[],
): Meaning[] {
  const partitions = new Set(table.partitionColumns.filter(({ period }) => !period).map(({ name }) => name));
  const tag = sharedTag(table.columns.map(({ name }) => name).filter((name) => !partitions.has(name)));
  const names = namesOfTable(table);
  const drafts = shapes.map((shape): Meaning => {
    const { name: spelling, comment = '' } = shape.column;
    const name = readColumnName(spelling, tag);
    const subject = name.stem.filter((word) => !vocabulary.labelWords.has(word) || name.marker);
    const phrase = comment.split(/[,.;:(，。；：（]|\s\d/)[0] ?? '';
    const commented = phrase && wordsOf(phrase).length <= 4 ? readColumnName(phrase) : undefined;
    const declared = vocabulary.keyComment.test(comment) && !vocabulary.foreignKeyComment.test(comment);
    return {
      name,
      commentStem: commented?.marker ? commented.stem : [],
      inTableName: subject.length > 0 && names.some((words) => holdsName(words, subject)),
      declared,
      role: generalRole(shape, name, commented, partitions.has(spelling)),
    };
  });
  const most = Math.max(...shapes.map(({ distinct }) => distinct));
  const others = otherTables.filter((words) => words.length > 0);
  return drafts.map((draft, index) => ({
    ...draft,
    role: ownership(draft, { columns: drafts, names, others }, (shapes[index]?.distinct ?? 0) < 0.8 * most),
  }));
}
