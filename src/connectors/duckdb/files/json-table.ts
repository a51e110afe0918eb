import { duckdb } from '../../../dialects/duckdb.js';
import { KeyprobeError, messageOf } from '../../../errors.js';
import { formatCount } from '../../../wording.js';
import type { RunSql } from '../../connection.js';
import { nameColumns, renamingNotes } from './column-names.js';
import { type FileSet, isFolderColumn, partitionOptions, pathsArgument } from './file-set.js';
import { fileLimits } from './limits.js';
import { loadText } from './load-text.js';
import type { FileContents, ReadContext } from './read-context.js';
import { compressionOption, copyAsUtf8, readHead, readText } from './text-file.js';
import { selectText } from './text-source.js';

interface JsonFile {
  readonly path: string;
  readonly readable: string;
  readonly format: 'array' | 'newline_delimited' | 'unstructured';
}

interface JsonKey {
  readonly key: string;
  readonly isNested: boolean;
}

const sampledRows = 1000;

// DuckDB reads 1.10 as a double, so each number is put in quotes first. A match takes in all that precedes its number,
// so that none starts inside a string, and the 0 at the end gives the last match its number.
const upToNumber = String.raw`((?:"(?:[^"\\]|\\.)*"|-I|[^"\d-])*)(-?\d[\d.eE+-]*)`;
const quotedNumbers = String.raw`(regexp_replace('[' || json || ',0]', '${upToNumber}', '\1"\2"', 'g') -> 0)`;

function pointer(key: string): string {
  return duckdb.string(`/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`);
}

async function openJson(path: string, context: ReadContext): Promise<JsonFile | undefined> {
  const { text, isUtf8, hasMark } = await readHead(path, context);
  const start = text.trimStart();
  if (start === '') return undefined;
  if (!/^[[{]/.test(start)) {
    throw new KeyprobeError(
      `${path} does not start with a JSON object or array. Remove any comment or code fence above it.`,
    );
  }
  const isLinePerRecord = /^\{[^\r\n]*\}[ \t]*(\r?\n|$)/.test(start);
  return {
    path,
    readable: isUtf8 && !hasMark ? path : await copyAsUtf8(path, context),
    format: start.startsWith('[') ? 'array' : isLinePerRecord ? 'newline_delimited' : 'unstructured',
  };
}

/** A relation with each record as `plain` and, with its numbers in quotes, as `exact`. */
function recordsSql(files: readonly JsonFile[], set: FileSet): string {
  const alike = new Map<string, string[]>();
  for (const { path, readable, format } of files) {
    const options = [`format = '${format}'`, partitionOptions(set), ...compressionOption(readable)].join(', ');
    const key = JSON.stringify([options, readable === path]);
    alike.set(key, [...(alike.get(key) ?? []), readable]);
  }
  const values = [
    { name: 'plain', sql: 'json' },
    { name: 'exact', sql: quotedNumbers },
  ];
  const selects = [...alike].map(([key, paths]) =>
    selectText(values, `read_json_objects(${pathsArgument(paths, set)}, ${JSON.parse(key)[0]})`, set),
  );
  return `(${selects.join(' union all ')})`;
}

/** Every key of every record, in the order in which they first occur. */
async function findKeys(records: string, root: string, run: RunSql): Promise<JsonKey[]> {
  const rows = await run(`
    select key, bool_or(kind in ('OBJECT', 'ARRAY')), min(place) from (
      select place, unnest(keys) as key, unnest(kinds) as kind, generate_subscripts(keys, 1) as rank from (
        select min(place) as place, keys, kinds from (
          select row_number() over () as place, json_type(plain, '$.*') as kinds,
            if(json_type(plain) = 'OBJECT', json_keys(plain), [null]) as keys
          from ${records})
        group by keys, kinds))
    group by key order by min((place, rank)) limit ${fileLimits.columns + 1}`);
  if (rows.length > fileLimits.columns) {
    throw new KeyprobeError(
      `${root} has more than ${formatCount(fileLimits.columns)} keys, the limit for columns. Export fewer.`,
    );
  }
  return rows.map(([key, isNested, place]) => {
    if (typeof key === 'string') return { key, isNested: isNested === 'true' };
    throw new KeyprobeError(`Record ${place} of ${root} is not a JSON object. Write each row as {"column": value}.`);
  });
}

/** The key under which a document such as {"count": 2, "data": [{...}, {...}]} holds its rows. */
async function findRowsKey(records: string, keys: readonly JsonKey[], run: RunSql): Promise<string | undefined> {
  const nested = keys.filter(({ isNested }) => isNested);
  if (nested.length === 0) return undefined;
  const tests = nested.map(({ key }) => `json_type(plain -> ${pointer(key)}, '$[0]') = 'OBJECT'`);
  const [only, another] = await run(`select ${tests.join(', ')} from ${records} limit 2`);
  const [found, rival] = nested.filter((_, index) => only?.[index] === 'true');
  return another || rival ? undefined : found?.key;
}

async function loadRecords(
  files: readonly JsonFile[],
  set: FileSet,
  context: ReadContext,
): Promise<FileContents | undefined> {
  const { run } = context;
  let records = recordsSql(files, set);
  let keys = await findKeys(records, set.root, run);
  const isDocument = /\.json(\.gz)?$/i.test(set.root) && files[0]?.format !== 'array';
  const rowsKey = isDocument ? await findRowsKey(records, keys, run) : undefined;
  if (rowsKey !== undefined) {
    const inner = ['plain', 'exact'].map((name) => `unnest(${name} -> ${pointer(rowsKey)} -> '$[*]') as ${name}`);
    records = `(select ${inner.join(', ')} from ${records})`;
    keys = await findKeys(records, set.root, run);
  }
  if (keys.length === 0) return undefined;

  const headers = keys.map(({ key }) => key);
  const names = nameColumns(headers);
  const values = keys.map(({ key, isNested }, index) => ({
    name: names[index] ?? key,
    sql: isNested ? `nullif(cast(record.plain -> ${pointer(key)} as varchar), 'null')` : `record.texts[${index + 1}]`,
  }));
  const texts = `json_extract_string(exact, [${headers.map(pointer).join(', ')}])`;
  const select = selectText(values, `(select *, ${texts} as texts from ${records}) as record`, set);
  const sample = await run(`${select} limit ${sampledRows}`);
  const isPortable = files.every(({ path, readable }) => path === readable);
  const source = {
    parts: [
      {
        names: names.filter((name) => !isFolderColumn(name, set)),
        select,
        portableSelect: isPortable ? select : undefined,
        sample,
      },
    ],
    isSampleWhole: sample.length < sampledRows,
    unnamed: [],
    nested: names.filter((_, index) => keys[index]?.isNested),
    isSheetLike: false,
    notes: [
      ...(rowsKey === undefined ? [] : [`The rows are those of the list under "${rowsKey}".`]),
      ...renamingNotes(headers, names),
    ],
  };
  return loadText(source, set, context);
}

/** DuckDB's message, with the user's file in place of a copy and without advice on options that they cannot set. */
function jsonFault(message: string, files: readonly JsonFile[], root: string): KeyprobeError {
  const path = files.find(({ readable }) => message.includes(readable))?.path ?? root;
  if (message.includes('maximum_object_size')) {
    return new KeyprobeError(
      `${path} has a JSON value of more than ${formatCount(fileLimits.rowBytes)} bytes, which is the limit. Save its rows as JSON Lines.`,
    );
  }
  const [, place = 'its end', cause] = /in ((?:line|record\/value) \d+): ([^.\n]*)/.exec(message) ?? [];
  const isAfterComma = cause === 'input length is 0';
  const where = place.replace('/value', '');
  return new KeyprobeError(
    `${path} is not valid JSON near ${where} (${isAfterComma ? 'a comma with nothing after it' : (cause ?? message.split('\n')[0])}). Mend or remove that part.`,
  );
}

export async function loadJson(set: FileSet, context: ReadContext): Promise<FileContents | undefined> {
  const files: JsonFile[] = [];
  for (const path of set.files) {
    const file = await openJson(path, context);
    if (file) files.push(file);
  }
  if (files.length === 0) return undefined;
  try {
    return await loadRecords(files, set, context);
  } catch (error) {
    const message = messageOf(error);
    if (!/^Invalid Input Error|GZIP/.test(message)) throw error;
    // Reading the text to its end names a wrong encoding or a damaged gzip, if that is the cause.
    if (/utf-8|gzip/i.test(message)) for (const { path } of files) for await (const _ of readText(path, context));
    throw jsonFault(message, files, set.root);
  }
}
