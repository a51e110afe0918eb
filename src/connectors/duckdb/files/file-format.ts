import { closeSync, openSync, readSync } from 'node:fs';
import { basename } from 'node:path';
import { KeyprobeError, messageOf } from '../../../errors.js';

export type FileFormat = 'delimited' | 'json' | 'parquet' | 'workbook';

const dataExtension = /\.(csv|tsv|tab|psv|json|jsonl|ndjson|parquet|parq|pq|xlsx|xlsm|xls|ods|orc|avro)(\.\w{2,4})?$/i;
const packing = /^(\.(gz|gzip|zst|bz2|xz))?$/i;
const looseExtension = /\.(txt|dat|tbl)(\.gz)?$/i;

const unreadable: readonly (readonly [RegExp, string])[] = [
  [/^\xd0\xcf.\xe0\xa1\xb1/, 'an old or password-protected Excel file. Save it as a plain .xlsx or as CSV'],
  [/^.{8}DUCK[^ -~]/s, 'a DuckDB database. Name it with --db'],
  [/^SQLite format 3/, 'a SQLite database. Export its tables as CSV or Parquet'],
  [/^(ORC|Obj)[^ -~]/, 'an ORC or Avro file. Read it through its warehouse with --db, or export it as Parquet'],
  [/^(\x28\xb5\x2f\xfd|BZh\d1AY|\xfd7zXZ)/, 'compressed with something other than gzip. Unpack it first'],
  [/^%PDF-/, 'a PDF file. Export its table as CSV'],
];

export function readFault(path: string, error: unknown): KeyprobeError {
  return new KeyprobeError(
    `Cannot read ${path} (${messageOf(error)}). Check that it is whole and that you may read it.`,
  );
}

/** The first bytes of a file, one character each. */
export function firstBytes(path: string, count = 16): string {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    const bytes = Buffer.alloc(count);
    return bytes.toString('latin1', 0, readSync(descriptor, bytes));
  } catch (error) {
    throw readFault(path, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function isGzip(path: string): boolean {
  return firstBytes(path).startsWith('\x1f\x8b');
}

export function hasDataExtension(path: string): boolean {
  const match = dataExtension.exec(path);
  return match !== null && packing.test(match[2] ?? '');
}

/** A file's name without its format and compression: `orders` for orders.csv.gz or orders.snappy.parquet. */
export function stemOf(path: string): string {
  const name = basename(path);
  return name.replace(/(\.(snappy|zstd|gz)(?=\.parquet$))?\.[a-z]\w*(\.(gz|gzip))?$/i, '') || name;
}

/** Whether a file that was found in a folder, and not named by the user, is meant as data. */
export function holdsData(path: string): boolean {
  if (/^(readme|licen[cs]e|changelog|notice)(\.(txt|md|rst))?$/i.test(basename(path))) return false;
  if (hasDataExtension(path)) return true;
  if (!looseExtension.test(path)) return !basename(path).includes('.') && /^(PAR1|ORC[^ -~])/.test(firstBytes(path));
  // Prose has commas too, but with a space after them.
  const lines = firstBytes(path, 8192).split(/[\r\n]+/, 10);
  return isGzip(path) || lines.filter((line) => /\t|\||[,;]\S/.test(line)).length * 2 >= lines.length;
}

/** Binary formats are told by their content, since Trino's files have no extension. A file of no bytes has none. */
export function formatOf(path: string): FileFormat | undefined {
  const start = firstBytes(path);
  if (start === '') return undefined;
  if (/^PAR1[^ -~]/.test(start)) return 'parquet';
  const refusal = unreadable.find(([sign]) => sign.test(start))?.[1];
  if (refusal) throw new KeyprobeError(`${path} is ${refusal}.`);
  if (start.startsWith('PK\x03\x04')) return 'workbook';
  if (/\.(parquet|parq|pq|xlsx|xlsm)$/i.test(path)) {
    throw new KeyprobeError(`${path} is not what its extension says. Export it again, or rename it if it is text.`);
  }
  const isJson = hasDataExtension(path) ? /json(l?)(\.\w+)?$/i.test(path) : /^\s*(\[\s*)?\{/.test(start);
  return isJson ? 'json' : 'delimited';
}
