import { isKey } from '../probes/key-count.js';
import { whyIncomparable } from '../probes/subject.js';
import { spoiledRows } from '../result/figures.js';
import type { ColumnReport, TableReport } from '../result/report.js';
import { columnList, counted } from '../wording.js';
import { accidentOf, isTime, pairsByChance } from './evidence.js';
import { findEvidentKeys } from './evident-keys.js';
import type { KeySearch, Ranking } from './search/key-search.js';
import { type ColumnFacts, type Columns, columnSetOf, namesOf, type Survey } from './survey.js';

const longestRangeEnd = 80;
const fewRows = 20;
const closeCosts = 0.75;
const mostRejected = 5;

function shorten(text: string | undefined): string | undefined {
  return text && text.length > longestRangeEnd
    ? `${[...text.slice(0, 2 * longestRangeEnd)].slice(0, longestRangeEnd - 1).join('')}…`
    : text;
}

const epochs = [['epoch_seconds', 1] as const, ['epoch_millis', 1000] as const];

/** How a time is spelled in a column that is not typed as one. An id that looks like a date is no time. */
function timeFormatOf(facts: ColumnFacts): string | undefined {
  const { column, timeFormat, min, max } = facts;
  if (column.format !== undefined || !isTime(facts)) return column.format;
  if (timeFormat || column.type.kind !== 'integer') return timeFormat?.pattern;
  return epochs.find(([, perSecond]) => Number(min) / perSecond > 6e8 && Number(max) / perSecond < 4.2e9)?.[0];
}

export function reportColumn(facts: ColumnFacts): ColumnReport {
  const { column, nulls, distinct, distinctIsExact, min, max, comparable } = facts;
  return {
    name: column.name,
    type: column.type.sql,
    comment: column.comment,
    nulls,
    ...(comparable && { distinct, distinctIsExact }),
    min: shorten(min),
    max: shorten(max),
    excluded: whyIncomparable(column) ?? (nulls > 0 ? 'it has NULLs' : undefined),
    timeFormat: timeFormatOf(facts),
  };
}

export function whyNoKey({ survey, eligible, sawCopies }: KeySearch): string {
  const aside = survey.columns.some(({ comparable }) => !comparable)
    ? ', apart from columns that cannot be compared'
    : '';
  if (eligible.length === 0) return `Every column has NULLs${aside}.`;
  if (sawCopies) return `Some rows are identical${aside}, and no columns look like an intended key.`;
  return `Some rows agree in every column that is free of NULLs${aside}.`;
}

/** What should make a reader think twice about a proven key. */
export function cautionsFor(
  survey: Survey,
  ranking: Ranking,
  key: Columns,
  alternatives: readonly Columns[],
): string[] {
  const accidents = key.flatMap((column) => {
    const accident = accidentOf(column);
    return accident
      ? [`${column.column.name} looks like ${accident}, so this key may be unique by accident. Do not rely on it.`]
      : [];
  });
  const rivals = alternatives.filter((other) => Math.abs(ranking.cost(other) - ranking.cost(key)) < closeCosts);
  const byChance =
    key.length > 1 &&
    pairsByChance(survey, key) < 1 &&
    !key.some(({ role }) => role === 'own-id' || role === 'ordinal');
  return [
    ...accidents,
    ...(survey.rows < fewRows
      ? [
          `With only ${counted(survey.rows, 'row')}, the table is too small to tell a key from luck, so the choice rests on names.`,
        ]
      : []),
    ...(survey.rows >= fewRows && byChance
      ? ['At this row count, these columns would likely be unique by chance too.']
      : []),
    ...rivals.map(
      (rival) => `${columnList(namesOf(rival))} is a close second: the evidence hardly tells the two apart.`,
    ),
  ];
}

function whyRejected(search: KeySearch, columns: Columns): string | undefined {
  const count = search.counted.find((known) => columnSetOf(known.columns) === columnSetOf(columns))?.count;
  if (count) return isKey(count) ? undefined : `It has ${spoiledRows(count)}.`;
  const nullable = columns.find(({ nulls }) => nulls > 0);
  if (nullable) return `${nullable.column.name} is NULL in ${counted(nullable.nulls, 'row')}.`;
  return search.mayBeKey(columns) ? undefined : 'Some rows share it.';
}

/** The likely keys that fell. `first` are listed whatever their number. */
export function listRejected(search: KeySearch, key: Columns, first: readonly Columns[]): TableReport['rejected'] {
  const evident = findEvidentKeys(search.survey)
    .sort((a, b) => a.cost - b.cost)
    .slice(0, 2);
  const tried = [...first, ...[...evident, ...search.counted].map(({ columns }) => columns)];
  const distinct = new Map(tried.map((columns) => [columnSetOf(columns), columns]));
  distinct.delete(columnSetOf(key));
  return [...distinct.values()]
    .flatMap((columns) => {
      const reason = whyRejected(search, columns);
      return reason ? [{ columns: namesOf(columns), reason }] : [];
    })
    .slice(0, mostRejected + first.length);
}
