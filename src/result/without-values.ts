import type { ColumnReport, ForeignKeyReport, KeyReport, Report, Scope, TableReport } from './report.js';

/** Stands in for a row filter, so that a reader still sees that there was one. */
export const withheldFilter = '(withheld)';

const withheldError = 'The error message may quote data, so it is withheld. Run again without --no-values to see it.';

/** What `resolveName` says of a mistyped name. It holds names alone, and the user needs it to go on. */
const unknownName = /^There is no \w+ ".*" in .*\. (?:Did you mean ".*"\?|It has no \w+\.)$/;

/** Fields are copied by name, so one that is added to the report stays out until it is listed here as safe. */
function only<T extends object, K extends keyof T>(source: T, fields: readonly K[]): Pick<T, K> {
  const present = fields.filter((field) => source[field] !== undefined);
  return Object.fromEntries(present.map((field) => [field, source[field]])) as Pick<T, K>;
}

/** SQL quotes data in a row filter, in a range of partitions, and in the paths of partitioned files. */
function hasPlainSql(table: TableReport | undefined): boolean {
  if (!table?.scope.wholeTable || table.scope.where !== undefined) return false;
  return table.sourceKind === 'table' || !table.partitionColumns?.length;
}

function safeScope({ wholeTable, where, partitions }: Scope): Scope {
  return {
    wholeTable,
    ...(where !== undefined && { where: withheldFilter }),
    ...(partitions && { partitions: only(partitions, ['column', 'scanned', 'total']) }),
  };
}

function safeKey(key: KeyReport, keepSql: boolean): KeyReport {
  return {
    ...only(key, ['columns', 'duplicateRows', 'nullRows', 'distinctCombinations', 'reasons', 'uniquePart', 'mended']),
    ...(key.nullsByColumn && { nullsByColumn: key.nullsByColumn.map((nulls) => only(nulls, ['column', 'rows'])) }),
    ...(key.repeats && { repeats: only(key.repeats, ['copiedRows', 'conflictingRows', 'conflictingColumns']) }),
    ...(keepSql && only(key, ['sql'])),
  };
}

function safeColumn(column: ColumnReport): ColumnReport {
  return {
    ...only(column, ['name', 'type', 'comment', 'nulls', 'distinct', 'distinctIsExact']),
    ...only(column, ['excluded', 'category', 'whole', 'timeFormat']),
  };
}

function safeLink(link: ForeignKeyReport, keepSql: boolean): ForeignKeyReport {
  return {
    ...only(link, ['columns', 'table', 'references', 'orphanRows', 'nullRows', 'maxOrphans', 'failed', 'reasons']),
    ...(keepSql && only(link, ['sql'])),
  };
}

function safeTable(table: TableReport, plainSql: ReadonlySet<string>): TableReport {
  const keepSql = hasPlainSql(table);
  const mayQuoteData = table.verdict === 'error' && !unknownName.test(table.reason ?? '');
  return {
    ...only(table, ['name', 'source', 'sourceKind', 'comment', 'rows', 'verdict']),
    ...(mayQuoteData ? { reason: withheldError } : only(table, ['reason'])),
    scope: safeScope(table.scope),
    key: table.key && safeKey(table.key, keepSql),
    history: table.history && only(table.history, ['kind', 'column', 'businessKey', 'loadColumn', 'reloadedRows']),
    alternatives: table.alternatives.map((alternative) => only(alternative, ['columns'])),
    ...(table.rejected && { rejected: table.rejected.map((candidate) => only(candidate, ['columns', 'reason'])) }),
    ...only(table, ['minimalKeys', 'minimalKeysPartial']),
    columns: table.columns.map(safeColumn),
    foreignKeys: table.foreignKeys.map((link) => safeLink(link, keepSql && plainSql.has(link.table))),
    ...only(table, ['partitionColumns', 'loadColumn', 'notes', 'cost']),
  };
}

/** The report with names, types and counts, and nothing that a row holds. */
export function withoutValues(report: Report): Report {
  const plainSql = new Set(report.tables.filter(hasPlainSql).map((table) => table.name));
  return {
    ...only(report, ['version', 'command', 'engine', 'connection', 'startedAt']),
    tables: report.tables.map((table) => safeTable(table, plainSql)),
    ...(report.errors && { errors: report.errors.map(() => `A finding is missing. ${withheldError}`) }),
    ...only(report, ['stoppedBy', 'drift', 'cost']),
  };
}
