import { duckdb } from '../../../dialects/duckdb.js';
import type { RunSql } from '../../connection.js';
import type { Reading } from './readings.js';

export interface OpenColumn {
  readonly name: string;
  readonly readings: readonly Reading[];
}

/** The first reading under which every value of a column is read, and no two texts become one value. */
export interface Judgement {
  readonly reading: Reading;
  readonly type: string;
  /** Every value also has the shape of the reading's `doubt`. */
  readonly isDoubtful: boolean;
}

const allMatch = (pattern: string): string => `bool_and(regexp_full_match(written, ${duckdb.string(pattern)}))`;

/** An aggregate over a column's distinct texts: the narrower decimal type that holds them all, if one does. */
function decimalTypeSql(plain: string, needsFraction: boolean): string {
  const length = (pattern: string): string => `length(regexp_extract(${plain}, '${pattern}', 1))`;
  const shift = `coalesce(try_cast(regexp_extract(${plain}, '[eE](.*)', 1) as integer), 0)`;
  const scale = `greatest(max(${length('\\.(\\d*)')} - ${shift}), 0)`;
  const digits = `${scale} + greatest(max(${length('(\\d+)')} + ${shift}), 1)`;
  // Two decimals are equal just where their significant digits and their nearest doubles are.
  const value = `(try_cast(${plain} as double), trim(regexp_replace(${plain}, '[eE].*|\\D', '', 'g'), '0'))`;
  return `case when count(distinct ${value}) = count(*) and ${digits} <= 38 and ${scale} >= ${needsFraction ? 1 : 0}
    then concat('decimal(', if(${digits} <= 18, 18, 38), ',', ${scale}, ')') end`;
}

/** An aggregate over a column's distinct texts: the type that a reading gives them, or NULL where it loses something. */
function typeSql({ type, pattern, respell, needsFraction = false }: Reading): string {
  const plain = respell?.('written') ?? 'written';
  const exact =
    type === 'decimal'
      ? decimalTypeSql(plain, needsFraction)
      : `case when count(distinct try_cast(${plain} as ${type})) = count(*) then '${type}' end`;
  return `case when ${allMatch(pattern)} then ${exact} end`;
}

/** Columns with the same readings share one SELECT, which keeps the statement short for a wide file. */
function judgeSql(table: string, columns: readonly OpenColumn[]): string {
  const alike = new Map<string, number[]>();
  columns.forEach(({ readings }, index) => {
    const verdicts = readings.map(
      (reading) => `json_array(${typeSql(reading)}, ${reading.doubt ? allMatch(reading.doubt.pattern) : 'false'})`,
    );
    const key = `json_array(${verdicts.join(', ')})`;
    alike.set(key, [...(alike.get(key) ?? []), index]);
  });
  const selects = [...alike].map(([verdicts, indexes]) => {
    const names = indexes.map((index) => duckdb.name(columns[index]?.name ?? ''));
    return `select place, ${verdicts} from (
      select distinct unnest([${indexes.join(', ')}]) as place, unnest([${names.join(', ')}]) as written
      from (select ${names.join(', ')} from ${table})) where written is not null group by place`;
  });
  return selects.join(' union all ');
}

/** Judges text columns of a loaded table on all of their rows. One that stays text has no entry. */
export async function judgeColumns(
  table: string,
  columns: readonly OpenColumn[],
  run: RunSql,
): Promise<Map<string, Judgement>> {
  const judgements = new Map<string, Judgement>();
  if (columns.length === 0) return judgements;
  for (const [place, found] of await run(judgeSql(table, columns))) {
    const verdicts: [type: string | null, isDoubtful: boolean][] = JSON.parse(found ?? '[]');
    const first = verdicts.findIndex(([type]) => type !== null);
    const [type, isDoubtful = false] = verdicts[first] ?? [];
    const column = columns[Number(place)];
    const reading = column?.readings[first];
    if (column && reading && type) judgements.set(column.name, { reading, type, isDoubtful });
  }
  return judgements;
}
