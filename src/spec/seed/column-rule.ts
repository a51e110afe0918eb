import { parseColumnType } from '../../dialects/column-type.js';
import type { ColumnReport } from '../../result/report.js';
import type { ColumnRule } from '../spec-schema.js';
import { parseCodeLabels } from './code-labels.js';
import { namedWith } from './names.js';

export interface ColumnDraft {
  readonly source: string;
  readonly rule: ColumnRule;
  /** Codes that were seen and have no label yet. */
  readonly unlabelled: readonly string[];
}

const opposites: readonly (readonly [string, string])[] = [
  ['1', '0'],
  ['y', 'n'],
  ['yes', 'no'],
  ['t', 'f'],
  ['true', 'false'],
  ['on', 'off'],
  ['是', '否'],
  ['是', '不是'],
  ['有', '无'],
];

const namesSex = namedWith('sex|gender', '性别');

/** Which of two words means true, where that is evident. */
function trueOf(words: readonly string[]): string | undefined {
  const folded = words.map((word) => word.toLowerCase());
  const pair = words.length === 2 && opposites.find((both) => both.every((word) => folded.includes(word)));
  return pair ? words[folded.indexOf(pair[0])] : undefined;
}

/** The labels in a column's comment, where they describe its values and not just a few special ones. */
function labelsOf(column: ColumnReport, isInteger: boolean): ReadonlyMap<string, string> | undefined {
  const written = [...parseCodeLabels(column.comment ?? '')];
  const labels = new Map(
    isInteger
      ? written.filter(([code]) => /^-?\d+$/.test(code)).map(([code, label]) => [String(BigInt(code)), label])
      : written,
  );
  const seen = column.values?.length ?? column.distinct ?? 0;
  const labelled = column.values?.filter((value) => labels.has(value)).length ?? labels.size;
  return labels.size > 1 && labelled * 2 >= seen ? labels : undefined;
}

function decoding(column: ColumnReport): Pick<ColumnRule, 'codes' | 'trueWhen'> {
  const { kind } = parseColumnType(column.type);
  if (kind === 'boolean') return { trueWhen: ['true'] };
  if (kind !== 'integer' && kind !== 'text' && kind !== 'decimal') return {};
  const codes = labelsOf(column, kind !== 'text');
  if (codes) {
    const yes = trueOf([...codes.values()]);
    const isComplete = (column.values ?? []).every((value) => codes.has(value));
    const trueWhen = [...codes.keys()].filter((code) => codes.get(code) === yes);
    return isComplete && trueWhen.length > 0 ? { trueWhen } : { codes };
  }
  const isFlag = column.category === 'two-valued' && !namesSex(column.name) && !namesSex(column.comment ?? '');
  const yes = isFlag ? trueOf(column.values ?? []) : undefined;
  return yes === undefined ? {} : { trueWhen: [yes] };
}

/** A column's rule. One that identifies a row, a parent or a time is never decoded. */
export function draftColumn(column: ColumnReport, identifies: boolean): ColumnDraft {
  const isPlain = identifies || column.timeFormat !== undefined;
  const rule: ColumnRule = {
    type: column.type,
    format: column.timeFormat,
    description: column.comment || undefined,
    ...(isPlain ? {} : decoding(column)),
  };
  const seen = isPlain || rule.trueWhen || !column.category ? [] : (column.values ?? []);
  return { source: column.name, rule, unlabelled: seen.filter((code) => !rule.codes?.has(code)) };
}
