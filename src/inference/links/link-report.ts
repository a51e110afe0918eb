import { findOrphans, type Link, type OrphanCount, orphanSql } from '../../probes/orphans.js';
import type { ForeignKeyReport } from '../../result/report.js';

/** A verified link, with a few of its orphans. `table` is the parent's name in the report. */
export async function reportLink(
  link: Link,
  table: string,
  { orphanRows, nullRows }: OrphanCount,
): Promise<ForeignKeyReport> {
  return {
    columns: link.columns.map(({ name }) => name),
    table,
    references: link.references.map(({ name }) => name),
    orphanRows,
    nullRows,
    ...(orphanRows > 0 && { orphans: (await findOrphans(link)).map((row) => [...row]) }),
    sql: orphanSql(link),
  };
}
