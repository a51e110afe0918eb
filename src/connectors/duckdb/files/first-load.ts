import { duckdb } from '../../../dialects/duckdb.js';
import type { FileSet } from './file-set.js';
import { folderColumnValue } from './partitions.js';
import type { ReadContext } from './read-context.js';
import { type LabelledRow, totalsLabelSql } from './totals-row.js';

export interface LoadPlan {
  /** A relation of text columns. */
  readonly written: string;
  readonly names: readonly string[];
  /** Types to try while loading, by column. */
  readonly guesses: ReadonlyMap<string, string>;
  /** Columns of which no value has been seen yet. */
  readonly unseen: readonly string[];
  /** The name of one more column, which lists the guesses that a row proves wrong, and is NULL for an empty row. */
  readonly marker: string;
}

export interface Loaded {
  /** The guesses that held for every row. The other columns are text. */
  readonly types: ReadonlyMap<string, string>;
  /** One value of each unseen column that has any. */
  readonly examples: ReadonlyMap<string, string>;
  readonly emptyRows: number;
  readonly totalsRow?: LabelledRow;
}

export function hasValueSql(names: readonly string[]): string {
  return `coalesce(${names.map((name) => duckdb.name(name)).join(', ')}) is not null`;
}

function loadSql({ written, names, guesses, marker }: LoadPlan, set: FileSet, table: string): string {
  const checks: string[] = [];
  const values = names.map((name, index) => {
    const [column, type] = [`written.${duckdb.name(name)}`, guesses.get(name)];
    if (type === undefined) return column;
    const value = `try_cast(${column} as ${type})`;
    checks.push(`case when cast(${value} as varchar) is distinct from ${column} then '${index} ' end`);
    return `${value} as ${duckdb.name(name)}`;
  });
  const misfits = `case when ${hasValueSql(names)} then concat(${["''", ...checks].join(', ')}) end`;
  const items = [...values, ...set.folderColumns.map(folderColumnValue), `${misfits} as ${duckdb.name(marker)}`];
  return `create or replace table ${table} as select ${items.join(', ')} from ${written} as written`;
}

function surveySql({ names, guesses, unseen, marker }: LoadPlan, table: string): string {
  const [first = ''] = names;
  const misfits = duckdb.name(marker);
  return `select
    (select string_agg(distinct place) from (select unnest(string_split(trim(${misfits}), ' ')) as place from ${table} where ${misfits} <> '')),
    count(*) - count(${misfits}),
    ${[guesses.has(first) ? 'null' : totalsLabelSql(first), ...unseen.map((name) => `min(${duckdb.name(name)})`)].join(', ')}
    from ${table}`;
}

/** Parses the text into the scratch table. It is parsed a second time only if a late row proves a guess wrong. */
export async function firstLoad(plan: LoadPlan, set: FileSet, context: ReadContext): Promise<Loaded> {
  const { run, scratchTable } = context;
  const [survey] = await run(`${loadSql(plan, set, scratchTable)}; ${surveySql(plan, scratchTable)}`);
  const [misfits, emptyRows, label, ...examples] = survey ?? [];
  if (misfits) {
    const wrong = new Set(misfits.split(',').map((index) => plan.names[Number(index)]));
    return firstLoad(
      { ...plan, guesses: new Map([...plan.guesses].filter(([name]) => !wrong.has(name))) },
      set,
      context,
    );
  }
  return {
    types: plan.guesses,
    examples: new Map(
      plan.unseen.flatMap((name, index) => (typeof examples[index] === 'string' ? [[name, examples[index]]] : [])),
    ),
    emptyRows: Number(emptyRows),
    ...(label && { totalsRow: { column: plan.names[0] ?? '', label } }),
  };
}
