import { formatShare } from '../../result/figures.js';
import type { ColumnReport, TableReport } from '../../result/report.js';
import { formatCount } from '../../wording.js';
import { type Block, type Cell, type Fact, fact, grid } from './block.js';
import { code, joined, type Phrase, plain, say, value, words } from './phrase.js';
import { valueRange } from './verdict.js';

const longestValue = 26;
const longestList = 40;

const isEstimate = (column: ColumnReport): boolean => column.distinct !== undefined && !column.distinctIsExact;

function nullsCell({ nulls }: ColumnReport, rows: number | null): Cell {
  return nulls === undefined || !rows ? { text: [] } : { text: words(formatShare(nulls, rows)), share: nulls / rows };
}

function distinctCell(column: ColumnReport, rows: number | null): Cell {
  if (column.distinct === undefined || !rows) return { text: [] };
  const text = words(`${isEstimate(column) ? '~' : ''}${formatCount(column.distinct)}`);
  return { text, share: Math.min(1, column.distinct / rows) };
}

/** The few values of a code column say more than its range. */
function range({ values = [], distinct = 0, min, max }: ColumnReport): Phrase {
  const listed = joined(values.map((text) => value(text, longestValue)));
  const whole = values.length > 0 && values.length >= distinct;
  return whole && plain(listed).length <= longestList ? listed : valueRange(min, max, longestValue);
}

export function columnsGrid({ columns, rows }: TableReport): Block[] {
  return grid({
    title: 'Columns',
    long: true,
    headings: [
      { label: 'Column' },
      { label: 'Type' },
      { label: 'Nulls', numeric: true },
      { label: 'Distinct', numeric: true },
      { label: 'Range' },
      { label: 'Comment', optional: true },
    ],
    rows: columns.map((column) => [
      { text: code(column.name) },
      { text: words(column.type) },
      nullsCell(column, rows),
      distinctCell(column, rows),
      { text: range(column) },
      { text: words(column.comment ?? '') },
    ]),
    footnote: rows && columns.some(isEstimate) ? '~ marks an estimate.' : undefined,
  });
}

/** The columns that cannot take part in a key, with one line for each reason. */
export function excludedFact({ columns }: TableReport): Fact {
  const reasons = new Set(columns.flatMap((column) => column.excluded ?? []));
  const named = (reason: string): Phrase =>
    joined(columns.filter((column) => column.excluded === reason).map((column) => code(column.name)));
  return fact(
    'Cannot take part',
    [...reasons].map((reason) => say`${named(reason)}: ${reason}`),
  );
}
