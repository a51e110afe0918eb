import { parseColumnType } from '../../dialects/column-type.js';
import type { TableReport } from '../../result/report.js';
import { isTextFile } from '../sources.js';

/**
 * Types a text file's fractional key columns as text, so that a later `1.1` stays apart from `1.10`.
 * A linked column keeps its type: the link was found by value, and `7.0` must go on meeting `7`.
 */
export function withWrittenKeys(table: TableReport, all: readonly TableReport[]): TableReport {
  if (!isTextFile(table) || !/\.(csv|tsv|txt)(\.\w+)?$/i.test(table.source ?? '')) return table;
  const linked = [
    ...table.foreignKeys.flatMap(({ columns }) => columns),
    ...all.flatMap(({ foreignKeys }) =>
      foreignKeys.flatMap((link) => (link.table === table.name ? link.references : [])),
    ),
  ];
  const columns = table.columns.map((column) => {
    const isFractional = ['decimal', 'float'].includes(parseColumnType(column.type).kind);
    const isWritten = isFractional && table.key?.columns.includes(column.name) && !linked.includes(column.name);
    return isWritten ? { ...column, type: 'varchar' } : column;
  });
  return { ...table, columns };
}
