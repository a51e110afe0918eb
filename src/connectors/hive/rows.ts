import type { Column, RowSet } from 'hive-driver/dist/hive/Types/index.js';
import { KeyprobeError } from '../../errors.js';
import type { Row } from '../connection.js';

interface Values {
  readonly values: readonly unknown[];
  readonly nulls: Buffer;
}

function textOf(value: unknown): string {
  if (Buffer.isBuffer(value)) return value.toString('hex');
  // Thrift's 64-bit integer, which as a number would be rounded or infinite.
  if (typeof value === 'object') return (value as { toBuffer(): Buffer }).toBuffer().readBigInt64BE().toString();
  return Object.is(value, -0) ? '-0' : String(value);
}

function readColumn(column: Column): (string | null)[] {
  // A column is a union: one of its fields is set.
  const { values, nulls } = Object.values(column).find(Boolean) as Values;
  return values.map((value, row) => (((nulls[row >> 3] ?? 0) >> (row & 7)) & 1 ? null : textOf(value)));
}

/** One page, by position. hive-driver's own rows round numbers, empty maps and merge columns that share a name. */
export function readRows(page: RowSet | undefined): Row[] {
  if (page?.binaryColumns?.length || page?.rows?.length) {
    throw new KeyprobeError(
      'The server sent rows in a form that keyprobe cannot read. It needs Hive 1.2 or later, with hive.server2.thrift.resultset.serialize.in.tasks=false.',
    );
  }
  const columns = (page?.columns ?? []).map(readColumn);
  return (columns[0] ?? []).map((_, row) => columns.map((column) => column[row] ?? null));
}
