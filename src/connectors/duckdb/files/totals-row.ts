import { duckdb } from '../../../dialects/duckdb.js';
import type { ReadContext } from './read-context.js';
import type { TextSource } from './text-source.js';

/** The one row whose first column holds a word such as "Total". */
export interface LabelledRow {
  readonly column: string;
  readonly label: string;
}

const labels = '(?i)\\s*((grand )?totals?|sum|summe|gesamt|合计|总计|合計):?\\s*';

/** An aggregate: the label, if just one row has one. */
export function totalsLabelSql(name: string): string {
  const column = duckdb.name(name);
  const labelled = `filter (regexp_full_match(${column}, '${labels}'))`;
  return `case when count(*) ${labelled} = 1 then min(${column}) ${labelled} end`;
}

/** Total is also the name of a company, so the word is believed only where the row adds up a column. */
export async function addsUp(row: LabelledRow, numbers: readonly string[], context: ReadContext): Promise<boolean> {
  if (numbers.length === 0) return false;
  const tests = numbers.map((name) => {
    const value = `cast(${duckdb.name(name)} as double)`;
    const total = `sum(${value}) filter (${duckdb.name(row.column)} = ${duckdb.string(row.label)})`;
    return `count_if(${value} <> 0) > 2 and abs(sum(${value}) - 2 * ${total}) < 1e-9 * abs(${total})`;
  });
  const [found] = await context.run(`select ${tests.join(', ')} from ${context.scratchTable}`);
  return found?.includes('true') ?? false;
}

export function withoutTotals(source: TextSource, { column, label }: LabelledRow): TextSource {
  const filtered = (select: string): string =>
    `select * from (${select}) where ${duckdb.name(column)} is distinct from ${duckdb.string(label)}`;
  return {
    ...source,
    parts: source.parts.map(({ names, select, portableSelect, sample }) => ({
      names,
      select: filtered(select),
      portableSelect: portableSelect && filtered(portableSelect),
      sample: sample.filter(([first]) => first !== label),
    })),
    notes: [...source.notes, 'Left out: 1 row that is labelled as a total and holds the sum of the others.'],
  };
}
