import { KeyprobeError } from '../../errors.js';
import type { Column, ConnectOptions, RunSql } from '../connection.js';
import { connectDuckDb } from './connect.js';

export interface WrittenTable {
  /** Self-contained DuckDB SQL: a text file's columns as they were written, a Parquet file's in their own types. */
  readonly relation: string;
  /** The types that the file has today. */
  readonly columns: readonly Column[];
}

/** How SQL that is run later, without keyprobe, reads a file or a folder. */
export async function describeWritten(
  path: string,
  options: Pick<ConnectOptions, 'encoding' | 'sheet' | 'signal'> = {},
): Promise<WrittenTable> {
  const connection = await connectDuckDb(options);
  const run: RunSql = async (sql) => (await connection.query(sql, options.signal)).rows;
  try {
    const [found, ...others] = await connection.locate([path], run);
    if (!found || others.length > 0) throw new KeyprobeError(`${path} holds several tables. Name one of them.`);
    const { portableRelation, writtenRelation, columns } = await connection.describe(found, run);
    if (portableRelation !== undefined) return { relation: writtenRelation ?? portableRelation, columns };
    throw new KeyprobeError(
      `Plain SQL cannot read ${path}, which keyprobe has to convert first: it is a workbook or not plain UTF-8, or has mixed line ends, stray quotes or lines of spaces. Use keyprobe build, or save it again as CSV in UTF-8.`,
    );
  } finally {
    await connection.close();
  }
}
