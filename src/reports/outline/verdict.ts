import { spoiledRows } from '../../result/figures.js';
import type { Report, TableReport, Verdict } from '../../result/report.js';
import { withheldFilter } from '../../result/without-values.js';
import { counted, formatCount } from '../../wording.js';
import type { Tone } from './block.js';
import { code, names, type Phrase, say, tableName, value, words } from './phrase.js';

interface Standing {
  readonly label: string;
  readonly tone: Tone;
}

const standings: Readonly<Record<Verdict, Standing>> = {
  key: { label: 'key', tone: 'good' },
  'broken-key': { label: 'broken key', tone: 'bad' },
  'no-key': { label: 'no key', tone: 'warning' },
  empty: { label: 'empty', tone: 'warning' },
  undecided: { label: 'undecided', tone: 'warning' },
  error: { label: 'error', tone: 'bad' },
};

/** A table's verdict in a word or two. */
export function standing({ verdict, key }: TableReport): Standing {
  return key?.mended ? { label: 'deduped', tone: 'warning' } : standings[verdict];
}

/** "7 of 1,096 partitions", where some were left out. */
export function partitionsRead({ scope: { partitions } }: TableReport): string | undefined {
  if (!partitions || partitions.scanned >= partitions.total) return undefined;
  return `${formatCount(partitions.scanned)} of ${counted(partitions.total, 'partition')}`;
}

export function valueRange(from: string | null | undefined, to: string | null | undefined, longest?: number): Phrase {
  if (from === undefined || to === undefined) return [];
  return from === to ? value(from, longest) : say`${value(from, longest)} to ${value(to, longest)}`;
}

function filterClause({ scope: { where } }: TableReport): Phrase {
  if (where === undefined) return [];
  return where === withheldFilter ? words(' under a filter') : say` where ${code(where.replace(/\s*\n\s*/g, ' '))}`;
}

/** The rows that a verdict stands for, to follow "on" or "in". */
function scopeOf(table: TableReport): Phrase {
  const { rows, scope } = table;
  const rowCount = counted(rows ?? 0, 'row');
  const partitions = partitionsRead(table);
  if (partitions && scope.partitions) {
    const range = valueRange(scope.partitions.from, scope.partitions.to);
    const span = range.length > 0 ? say`${code(scope.partitions.column)} ${range}, ` : '';
    return say`${partitions} (${span}${rowCount}${filterClause(table)})`;
  }
  if (scope.where !== undefined) return say`the ${rowCount}${filterClause(table)}`;
  if (!scope.wholeTable) return say`part of the table (${rowCount})`;
  return words(rows === 1 ? 'its only row' : `all ${rowCount}`);
}

export function verdictSentence(table: TableReport, command: Report['command']): Phrase {
  const name = tableName(table.name);
  const scope = scopeOf(table);
  const key = names(table.key?.columns ?? []);
  const claimed = command === 'check';
  switch (table.verdict) {
    case 'key':
      return claimed
        ? say`${key} is a key of ${name}, proven on ${scope}.`
        : say`The key of ${name} is ${key}, proven on ${scope}.`;
    case 'broken-key': {
      const faults = table.key ? `: ${spoiledRows(table.key)}` : '';
      if (table.key?.mended) return say`${key} is a key of ${name} only after dedupe, checked on ${scope}${faults}.`;
      return claimed
        ? say`${key} is not a key of ${name}, checked on ${scope}${faults}.`
        : say`The evident key of ${name}, ${key}, is broken, checked on ${scope}${faults}.`;
    }
    case 'no-key':
      return say`${name} has no key, checked on ${scope}.`;
    case 'empty': {
      const partitions = partitionsRead(table);
      return say`${name} has no rows${partitions ? ` in ${partitions}` : ''}${filterClause(table)}, so nothing is proven.`;
    }
    case 'undecided':
      return say`The key of ${name} is undecided${table.rows === null ? '' : say` on ${scope}`}.`;
    case 'error':
      return say`${name} could not be read.`;
  }
}
