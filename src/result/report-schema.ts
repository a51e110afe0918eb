import { z } from 'zod';

const count = z.number().int().nonnegative();
const columns = z.array(z.string());
const values = z.array(z.string().nullable());

export const engine = z.enum(['duckdb', 'trino', 'hive', 'spark']);

export const verdict = z.enum(['key', 'broken-key', 'no-key', 'empty', 'undecided', 'error']);

export const scope = z
  .object({
    wholeTable: z.boolean(),
    where: z.string().optional().describe("The user's own row filter."),
    partitions: z
      .object({
        column: z.string(),
        scanned: count,
        total: count,
        from: z.string().optional().describe('The oldest partition value in scope.'),
        to: z.string().optional().describe('The newest partition value in scope.'),
      })
      .optional(),
  })
  .describe('The rows that the verdict stands for.');

export const duplicate = z.object({
  values: values.describe("The repeated combination, in the order of the key's columns."),
  rows: count,
});

export const key = z.object({
  columns: columns.describe('Identifies a row, so it includes the history column.'),
  duplicateRows: count.describe('Among rows with no NULL in the key, those beyond the first of each combination.'),
  nullRows: count.describe('Rows with a NULL in any key column.'),
  distinctCombinations: count.optional(),
  nullsByColumn: z.array(z.object({ column: z.string(), rows: count })).optional(),
  reasons: z.array(z.string()).describe('Why this key was chosen, the strongest first. They hold no data values.'),
  uniquePart: columns.optional().describe('The part of a larger than minimal key that is unique alone today.'),
  mended: z.boolean().optional().describe("The spec's dedupe removes the repeats, so they do not fail a check."),
  duplicates: z.array(duplicate).optional().describe('The worst few repeats.'),
  repeats: z
    .object({
      copiedRows: count.describe('Duplicate rows that equal another row in every comparable column.'),
      conflictingRows: count.describe('Duplicate rows that differ somewhere.'),
      conflictingColumns: columns,
    })
    .optional(),
  sql: z.string().optional().describe('A statement that repeats the finding.'),
});

export const history = z.object({
  kind: z.enum(['snapshot', 'versions']),
  column: z.string(),
  businessKey: columns,
  loadColumn: z.string().optional().describe('The load date of a table of versions.'),
  reloadedRows: count.optional().describe('Rows whose version also stands in an earlier load date.'),
});

export const column = z.object({
  name: z.string(),
  type: z.string(),
  comment: z.string().optional(),
  nulls: count.optional().describe('Absent where the statistics were not gathered.'),
  distinct: count.optional(),
  distinctIsExact: z.boolean().optional(),
  min: z.string().optional(),
  max: z.string().optional(),
  excluded: z.string().optional().describe('Why the column cannot be part of a key.'),
  category: z.enum(['code', 'two-valued']).optional(),
  values: z.array(z.string()).optional().describe('The values seen in a code or two-valued column.'),
  whole: z.boolean().optional().describe('For a floating-point key column: all are whole numbers below 2^53.'),
  timeFormat: z.string().optional().describe('How a time kept as text or a number is spelled, such as yyyyMMdd.'),
});

export const foreignKey = z.object({
  columns,
  table: z.string(),
  references: columns,
  orphanRows: count.describe('Rows with no NULL in the columns and no parent.'),
  nullRows: count.optional(),
  orphans: z.array(values).optional().describe('A few values that have no parent.'),
  maxOrphans: z.number().optional().describe('What the spec allows, as it is written there.'),
  failed: z.boolean().optional().describe('There are more orphans than the spec allows.'),
  reasons: z.array(z.string()).optional(),
  sql: z.string().optional(),
});

export const cost = z.object({
  queries: count,
  seconds: z.number(),
  bytesRead: count.optional(),
  rowsRead: count.optional(),
});

export const table = z.object({
  name: z.string(),
  source: z.string().optional().describe("The table's name or path."),
  sourceKind: z.enum(['table', 'file']).optional(),
  comment: z.string().optional(),
  rows: count.nullable().describe('Rows in scope. Null where they could not be counted.'),
  verdict,
  reason: z.string().optional().describe('Why the verdict is no-key, undecided or error.'),
  scope,
  key: key.nullable(),
  history: history.nullable(),
  alternatives: z.array(z.object({ columns })).describe('Other proven keys.'),
  rejected: z
    .array(z.object({ columns, reason: z.string() }))
    .optional()
    .describe('Likely keys that fell, and why.'),
  minimalKeys: z.array(columns).optional(),
  minimalKeysPartial: z.string().optional().describe('Present where the list is not whole: the limit that ended it.'),
  columns: z.array(column),
  foreignKeys: z.array(foreignKey),
  partitionColumns: columns.optional(),
  loadColumn: z.string().optional().describe('The column that holds the date on which a row was loaded.'),
  partitionRows: z.array(z.object({ value: z.string().nullable(), rows: count })).optional(),
  notes: z.array(z.string()).optional().describe('Cautions and remarks. They hold no data values.'),
  cost,
});

export const drift = z.object({
  table: z.string(),
  kind: z.enum(['key', 'link', 'column', 'null-rate', 'table']),
  breaking: z.boolean().describe('A key or a link that held in the baseline no longer does.'),
  message: z.string(),
});

export const report = z.object({
  version: z.literal(1),
  command: z.enum(['profile', 'check']).optional(),
  engine: engine.optional(),
  connection: z.string().optional(),
  startedAt: z.string().optional(),
  tables: z.array(table),
  stoppedBy: z.enum(['interrupt', 'timeout', 'max-queries']).optional().describe('What ended the run early.'),
  errors: z.array(z.string()).optional().describe('Faults that left a finding out without undoing a verdict.'),
  drift: z.array(drift).optional(),
  cost: cost.optional(),
});
