import { parseColumnType } from '../../../dialects/column-type.js';
import { duckdb } from '../../../dialects/duckdb.js';
import { counted } from '../../../wording.js';
import type { Column } from '../../connection.js';
import { nameColumns } from './column-names.js';
import type { FileSet } from './file-set.js';
import { firstLoad, hasValueSql, type Loaded } from './first-load.js';
import { type Judgement, judgeColumns } from './judge-columns.js';
import { folderColumnValue } from './partitions.js';
import type { FileContents, ReadContext } from './read-context.js';
import { matches, printedType, type Reading, readingsFor, specFormatOf } from './readings.js';
import { type SampledColumn, sampledColumns, selectItem, type TextSource, unionOf } from './text-source.js';
import { addsUp, withoutTotals } from './totals-row.js';
import { findOddRow, type TextReason, typingNotes } from './typing-notes.js';

interface TextColumn extends SampledColumn {
  /** The distinct values of the sample, and the readings that they leave possible. */
  readonly values: readonly string[];
  readonly readings: readonly Reading[];
}

interface TypedColumn {
  readonly name: string;
  readonly type: string;
  readonly reading?: Reading;
  readonly format?: string;
  readonly textReason?: TextReason;
}

function withValues(column: SampledColumn, seen: Iterable<string | null>): TextColumn {
  const values = [...new Set(seen)].filter((value) => value !== null);
  return { ...column, values, readings: values.length > 0 ? readingsFor(values) : [] };
}

/** Whether some column can only be read with a decimal comma. That settles `1,500`, and puts `1.500` in doubt. */
function usesDecimalComma(columns: readonly TextColumn[]): boolean {
  return columns.some(({ values, readings: [first] }) => {
    const doubt = first?.doubt;
    return doubt?.kind === 'comma' && values.some((value) => !matches(doubt.pattern, value));
  });
}

function decide(column: TextColumn, judgement: Judgement | undefined, hasDecimalComma: boolean): TypedColumn {
  const { name } = column;
  if (!judgement) {
    const oddRow = column.readings.length > 0 ? undefined : findOddRow(column);
    const wasLikely = column.readings.some((reading) => !reading.needsFraction);
    return { name, type: 'varchar', textReason: oddRow ? { oddRow } : wasLikely ? 'loss' : undefined };
  }
  const { reading, type, isDoubtful } = judgement;
  const doubt = isDoubtful ? reading.doubt?.kind : undefined;
  const isSettled = doubt === undefined || doubt === (hasDecimalComma ? 'comma' : 'point');
  if (!isSettled) return { name, type: 'varchar', textReason: doubt };
  return { name, type, reading, format: specFormatOf(reading, column.values) };
}

function valueSql({ name, type, reading }: TypedColumn): string {
  const text = duckdb.name(name);
  return type === 'varchar' ? text : `cast(${reading?.respell?.(text) ?? text} as ${type})`;
}

function typedItem(column: TypedColumn): string {
  return selectItem({ name: column.name, sql: valueSql(column) });
}

/** ALTER leaves the other columns where they are, but each one takes longer the wider the table is. */
function retypeSql(table: string, columns: readonly TypedColumn[]): string {
  const mostAlters = 16;
  if (columns.length > mostAlters) {
    return `create or replace table ${table} as select * replace (${columns.map(typedItem).join(', ')}) from ${table}`;
  }
  return columns
    .map(
      (column) =>
        `alter table ${table} alter ${duckdb.name(column.name)} type ${column.type} using ${valueSql(column)}`,
    )
    .join('; ');
}

function columnOf({ name, type, reading, format }: TypedColumn): Column {
  const respell = reading?.respell;
  return {
    name,
    type: parseColumnType(type),
    ...(format !== undefined && { format }),
    ...(respell && { fromWritten: (text: string) => `try_cast(${respell(text)} as ${type})` }),
  };
}

function rowNotes({ emptyRows, totalsRow }: Loaded, source: TextSource): string[] {
  return [
    ...(source.isSheetLike && emptyRows > 0
      ? [`Left out: ${counted(emptyRows, 'row')} with no value in any column.`]
      : []),
    ...(source.isSheetLike && totalsRow
      ? ['One row is labelled as a total but is not shown to be one, so it is kept. Use --where to leave it out.']
      : []),
  ];
}

/** SQL that reads the files again, as text and with the types that were found. */
function fileRelations(
  source: TextSource,
  columns: readonly TypedColumn[],
  set: FileSet,
): Pick<FileContents, 'writtenRelation' | 'portableRelation'> {
  const names = columns.map(({ name }) => name);
  const rows = unionOf(source.parts.map((part) => part.portableSelect ?? part.select));
  const from = source.isSheetLike ? `${rows} where ${hasValueSql(names)}` : rows;
  const texts = [...names, ...set.folderColumns.map(({ name }) => name)].map((name) => duckdb.name(name));
  const values = columns.map(typedItem);
  return {
    writtenRelation: `(select ${texts.join(', ')} from ${from})`,
    ...(source.parts.every((part) => part.portableSelect !== undefined) && {
      portableRelation: `(select ${[...values, ...set.folderColumns.map(folderColumnValue)].join(', ')} from ${from})`,
    }),
  };
}

/** Loads text into a table that is quick to scan. A column gets a type only where that loses nothing in any row. */
export async function loadText(source: TextSource, set: FileSet, context: ReadContext): Promise<FileContents> {
  const { run, scratchTable } = context;
  const sampled = sampledColumns(source, set).map((column) => withValues(column, column.sample));
  const names = sampled.map(({ name }) => name);
  const isNested = (name: string): boolean => source.nested.includes(name);
  const hasDecimalComma = usesDecimalComma(sampled);
  const guesses = new Map(
    sampled.flatMap(({ name, values }) => {
      const type = isNested(name) ? undefined : printedType(values);
      return type === undefined || (hasDecimalComma && type.startsWith('decimal')) ? [] : [[name, type]];
    }),
  );
  const unseen = source.isSampleWhole
    ? []
    : sampled.filter(({ values }) => values.length === 0).map(({ name }) => name);
  const marker = nameColumns([...names, ...set.folderColumns.map(({ name }) => name), 'keyprobe_row']).at(-1) ?? '';
  const written = unionOf(source.parts.map((part) => part.select));
  const loaded = await firstLoad({ written, names, guesses, unseen, marker }, set, context);

  const seen = sampled.map((column) => {
    const example = loaded.examples.get(column.name);
    return example === undefined ? column : withValues(column, [example]);
  });
  const strays = seen.filter(({ name, values }) => values.length === 0 && source.unnamed.includes(name));
  const kept = seen.filter((column) => !strays.includes(column));
  const open = kept.filter(({ name, readings }) => readings.length > 0 && !loaded.types.has(name) && !isNested(name));
  const judgements = await judgeColumns(scratchTable, open, run);
  const columns = kept.map((column): TypedColumn => {
    const type = isNested(column.name) ? 'json' : loaded.types.get(column.name);
    return type ? { name: column.name, type } : decide(column, judgements.get(column.name), hasDecimalComma);
  });
  const judged = columns.filter(({ reading }) => reading !== undefined);
  if (judged.length > 0) await run(retypeSql(scratchTable, judged));

  const { totalsRow } = loaded;
  if (totalsRow && source.isSheetLike && source.parts.length === 1) {
    const numbers = columns.filter(({ type }) => /^(bigint|decimal)/.test(type)).map(({ name }) => name);
    if (await addsUp(totalsRow, numbers, context)) return loadText(withoutTotals(source, totalsRow), set, context);
  }
  const hidden = [marker, ...strays.map(({ name }) => name)].map((name) => duckdb.name(name));
  const filter = source.isSheetLike && loaded.emptyRows > 0 ? ` where ${duckdb.name(marker)} is not null` : '';
  const reasons = new Map(columns.flatMap(({ name, textReason }) => (textReason ? [[name, textReason]] : [])));
  return {
    relation: `(select * exclude (${hidden.join(', ')}) from ${scratchTable}${filter})`,
    ...fileRelations(source, columns, set),
    columns: columns.map(columnOf),
    notes: [...source.notes, ...rowNotes(loaded, source), ...typingNotes(reasons)],
  };
}
