import type { RunSql, Table } from '../../connection.js';
import type { ScratchFolder } from '../scratch-folder.js';

/** What reading one table's files needs. */
export interface ReadContext {
  readonly run: RunSql;
  readonly scratch: ScratchFolder;
  /** The name of a table that may be created to hold the rows. */
  readonly scratchTable: string;
  /** Ends the work that is done outside DuckDB. */
  readonly signal: AbortSignal;
  readonly encoding?: string;
  readonly sheet?: string;
}

/** A table as a reader gives it: without its name, its files or the columns that its folders hold. */
export type FileContents = Pick<Table, 'relation' | 'portableRelation' | 'writtenRelation' | 'columns' | 'notes'>;
