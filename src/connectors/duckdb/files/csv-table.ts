import { duckdb } from '../../../dialects/duckdb.js';
import { messageOf } from '../../../errors.js';
import type { Row } from '../../connection.js';
import { mayEndBadly } from './csv-ending.js';
import { isBlank } from './csv-header.js';
import { type CsvHead, type CsvLayout, readCsvHead } from './csv-layout.js';
import type { CsvRecord } from './csv-records.js';
import { rewriteCsv } from './csv-rewrite.js';
import { differentColumnsNote, type FileSet, partitionOptions, pathsArgument, refuseUnrelated } from './file-set.js';
import { fileLimits } from './limits.js';
import { loadText } from './load-text.js';
import type { FileContents, ReadContext } from './read-context.js';
import { compressionOption, copyAsUtf8, readHead } from './text-file.js';
import { selectText, type TextPart, type TextSource } from './text-source.js';

interface CsvFile extends CsvHead {
  /** The user's file. */
  readonly path: string;
  /** What DuckDB reads: the same file, or a copy. */
  readonly readable: string;
}

async function openCsv(path: string, set: FileSet, context: ReadContext): Promise<CsvFile | undefined> {
  const text = await readHead(path, context);
  const head = readCsvHead(path, text);
  if (!head) return undefined;
  const readable = text.isUtf8 ? path : await copyAsUtf8(path, context);
  const isSuspect =
    head.needsRewrite ||
    (!head.isWhole && (await mayEndBadly(readable, head.layout.separator, set.files.length > 1, context)));
  return { ...head, path, readable: isSuspect ? await rewriteCsv(path, head.layout, context) : readable };
}

async function openWorkbook(path: string, context: ReadContext): Promise<CsvFile | undefined> {
  const { copySheetAsCsv } = await import('./workbook.js');
  const { copy, notes } = await copySheetAsCsv(path, context);
  const head = readCsvHead(path, await readHead(copy, { ...context, encoding: undefined }), ',');
  return head && { ...head, notes: [...notes, ...head.notes], path, readable: copy };
}

/** A writer that quotes every field has no way to write NULL but `""`. */
function quotesEveryField(files: readonly CsvFile[]): boolean {
  const rows = files.flatMap((file) => file.rows.filter((row) => !isBlank(row)));
  return rows.length > 0 && rows.every(({ quoted }) => quoted.every(Boolean));
}

function sampleRow({ fields, quoted }: CsvRecord, layout: CsvLayout, quotedNulls: boolean): Row {
  return layout.names.map((_, index) => {
    const written = fields[index] ?? '';
    const value = layout.isSpaced && index > 0 ? written.replace(/^ /, '') : written;
    return value === '' && (quotedNulls || !quoted[index]) ? null : value;
  });
}

function partOf(files: readonly [CsvFile, ...CsvFile[]], set: FileSet, quotedNulls: boolean): TextPart {
  const [{ layout, rows, path, readable }] = files;
  const { separator, skip, header, names, isSpaced } = layout;
  const isCopy = readable !== path;
  const options = [
    pathsArgument(
      files.map((file) => file.readable),
      set,
    ),
    `header = ${header !== undefined}, delim = ${duckdb.string(separator)}, quote = '"', escape = '"', skip = ${skip}`,
    `allow_quoted_nulls = ${quotedNulls}, ${partitionOptions(set)}`,
    ...compressionOption(readable),
    ...(isCopy ? [`max_line_size = ${fileLimits.rowBytes * 2}, buffer_size = ${fileLimits.rowBytes * 2}`] : []),
  ].join(', ');
  const values = names.map((name, index) => {
    const column = duckdb.name(name);
    const trimmed = `case when ${column} like ' %' then nullif(${column}[2:], '') else ${column} end`;
    return { name, sql: isSpaced && index > 0 ? trimmed : column };
  });
  const select = (more: string): string => selectText(values, `read_csv(${options}, ${more})`, set);
  const byPlace = select(
    `auto_detect = false, columns = {${names.map((name) => `${duckdb.name(name)}: 'varchar'`).join(', ')}}`,
  );
  // SQL that is kept goes by name where it can, so that it does not misread tomorrow's file if its columns move.
  const isRegular =
    names.every((name, index) => name === header?.[index]) &&
    files.every((file) => file.rows.every((row) => row.fields.length === names.length || row.fields.join() === ''));
  const byName = select(`all_varchar = true, comment = ''${set.root === path ? '' : ', union_by_name = true'}`);
  return {
    names,
    select: byPlace,
    portableSelect: isCopy ? undefined : isRegular ? byName : byPlace,
    sample: rows.filter((row) => !isBlank(row)).map((row) => sampleRow(row, layout, quotedNulls)),
  };
}

function sourceOf(files: readonly CsvFile[], set: FileSet): TextSource {
  const alike = new Map<string, [CsvFile, ...CsvFile[]]>();
  for (const file of files) {
    const key = JSON.stringify([file.layout, file.readable === file.path, compressionOption(file.readable)]);
    alike.get(key)?.push(file) ?? alike.set(key, [file]);
  }
  const quotedNulls = set.format === 'delimited' && quotesEveryField(files);
  const differ = new Set(files.map(({ layout }) => JSON.stringify(layout.names.toSorted()))).size > 1;
  return {
    parts: [...alike.values()].map((group) => partOf(group, set, quotedNulls)),
    isSampleWhole: files.length === 1 && files.every((file) => file.isWhole),
    unnamed: files.flatMap(({ layout }) => layout.names.filter((_, index) => layout.header?.[index]?.trim() === '')),
    nested: [],
    isSheetLike: true,
    notes: [...new Set(files.flatMap((file) => file.notes)), ...(differ ? [differentColumnsNote] : [])],
  };
}

/** Loads delimited text, or sheets that are first turned into it. */
export async function loadCsv(set: FileSet, context: ReadContext): Promise<FileContents | undefined> {
  const files: CsvFile[] = [];
  for (const path of set.files) {
    const file = await (set.format === 'workbook' ? openWorkbook(path, context) : openCsv(path, set, context));
    if (file) files.push(file);
  }
  if (files.length === 0) return undefined;
  refuseUnrelated(
    files.map(({ path, layout }) => ({ path, names: layout.names })),
    set,
  );
  try {
    return await loadText(sourceOf(files, set), set, context);
  } catch (error) {
    if (set.format === 'workbook' || !/CSV (Error|Parser|Reader)|line size|GZIP/.test(messageOf(error))) throw error;
  }
  const rewritten: CsvFile[] = [];
  for (const file of files) rewritten.push({ ...file, readable: await rewriteCsv(file.path, file.layout, context) });
  return loadText(sourceOf(rewritten, set), set, context);
}
