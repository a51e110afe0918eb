import { parseColumnType } from '../../../dialects/column-type.js';
import { duckdb } from '../../../dialects/duckdb.js';
import { KeyprobeError } from '../../../errors.js';
import type { Column, RunSql } from '../../connection.js';
import { foldName } from './column-names.js';
import {
  differentColumnsNote,
  type FileSet,
  isFolderColumn,
  partitionOptions,
  pathsArgument,
  refuseUnrelated,
} from './file-set.js';
import { folderColumnValue } from './partitions.js';
import type { FileContents } from './read-context.js';

interface Shape {
  readonly path: string;
  readonly names: readonly string[];
  readonly types: readonly (string | null)[];
}

/** DuckDB would join whole numbers and floats as floats, which merges large neighbours. */
function refuseRounding(columns: readonly Column[], shapes: readonly Shape[]): void {
  for (const { name } of columns.filter((column) => column.type.kind === 'float')) {
    for (const { path, names, types } of shapes) {
      const type = types[names.findIndex((other) => foldName(other) === foldName(name))];
      if (!type || !['integer', 'decimal'].includes(parseColumnType(type).kind)) continue;
      throw new KeyprobeError(
        `Column ${name} is ${type} in ${path} but floating point in other files, so its values could be rounded. Write the files with one type.`,
      );
    }
  }
}

/** Parquet is read in place. */
export async function describeParquet(set: FileSet, run: RunSql): Promise<FileContents> {
  const paths = pathsArgument(set.files, set);
  const read = (options: string): string => `read_parquet(${paths}, ${options})`;
  const shapesSql = `(
    select to_json(list({path: path, names: names, types: types} order by path)) from (
      select min(file_name) as path, names, types from (
        select file_name, list(name order by column_id) as names, list(duckdb_type order by column_id) as types
        from parquet_schema(${paths}) where column_id > 0 group by file_name)
      group by names, types))`;
  const rows = await run(`
    select column_name, column_type, case when row_number() over () = 1 then ${set.files.length > 1 ? shapesSql : "'[]'"} end
    from (describe from ${read('hive_partitioning = false, union_by_name = true')})`);
  const shapes: Shape[] = JSON.parse(rows[0]?.[2] ?? '[]');
  const columns = rows
    .map(([name, type]) => ({ name: String(name), type: parseColumnType(String(type)) }))
    .filter(({ name }) => !isFolderColumn(name, set));
  refuseUnrelated(shapes, set);
  refuseRounding(columns, shapes);

  const relationOf = (byName: boolean): string => {
    const files = read(`${partitionOptions(set)}${byName ? ', union_by_name = true' : ''}`);
    if (set.folderColumns.length === 0) return files;
    const values = [...columns.map(({ name }) => duckdb.name(name)), ...set.folderColumns.map(folderColumnValue)];
    return `(select ${values.join(', ')} from ${files})`;
  };
  return {
    // Joining by name opens every file for each statement, even those that a filter prunes.
    relation: relationOf(shapes.length > 1),
    portableRelation: relationOf(set.files[0] !== set.root),
    columns,
    notes: shapes.length > 1 ? [differentColumnsNote] : [],
  };
}
