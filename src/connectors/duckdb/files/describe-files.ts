import { parseColumnType } from '../../../dialects/column-type.js';
import type { Table, TableRef } from '../../connection.js';
import { type FileSet, findFileSet } from './file-set.js';
import { describeParquet } from './parquet-table.js';
import type { FileContents, ReadContext } from './read-context.js';

const noRows = '(select 1 as nothing where false)';

async function readContents(set: FileSet, context: ReadContext): Promise<FileContents | undefined> {
  if (set.format === undefined) return undefined;
  if (set.format === 'parquet') return describeParquet(set, context.run);
  if (set.format === 'json') return (await import('./json-table.js')).loadJson(set, context);
  return (await import('./csv-table.js')).loadCsv(set, context);
}

export async function describeFiles({ name, source }: TableRef, context: ReadContext): Promise<Table> {
  const set = findFileSet(source);
  const contents = await readContents(set, context);
  const table = { name, source, files: set.files, isUncollated: true };
  if (!contents) {
    const notes = [`${set.root} is empty: it has not even a header.`];
    return { ...table, relation: noRows, portableRelation: noRows, columns: [], partitionColumns: [], notes };
  }
  const folderColumns = set.folderColumns.map((column) => ({ name: column.name, type: parseColumnType(column.type) }));
  return {
    ...table,
    ...contents,
    columns: [...contents.columns, ...folderColumns],
    partitionColumns: folderColumns.map((column) => ({ name: column.name })),
  };
}
