import type { Duplicate, KeyReport } from '../result/report.js';
import { canHash, hashWithoutNulls, repeatedHashes } from './hashes.js';
import { type Column, equalSlots, projection, type Subject, shortText, slots } from './subject.js';

/** A subquery of the NULL-free combinations that repeat, with their row count `n`. */
export function repeatedCombinations(subject: Subject, key: readonly Column[]): string {
  const names = slots(key);
  const present = names.map((name) => `${name} is not null`).join(' and ');
  const rows = projection(subject, key);
  return `(select ${names.join(', ')}, count(*) as n from ${rows} p where ${present} group by ${names.join(', ')} having count(*) > 1)`;
}

export const mostDuplicatesShown = 5;

/** The key's values as text, `w0`, `w1`, ..., and the order that puts the worst repeats first. */
function worstFirst({ dialect }: Subject, key: readonly Column[]): { texts: string[]; order: string } {
  return {
    texts: key.map(({ type }, index) => `${dialect.toText(`c${index}`, type)} as w${index}`),
    order: ['n desc', ...slots(key, 'w')].join(', '),
  };
}

export async function findWorstDuplicates(subject: Subject, key: readonly Column[]): Promise<Duplicate[]> {
  const { texts, order } = worstFirst(subject, key);
  const sql = `select n, ${texts.join(', ')} from ${repeatedCombinations(subject, key)} d order by ${order} limit ${mostDuplicatesShown}`;
  const rows = await subject.ask('fetching duplicates', sql);
  return rows.map(([count, ...values]) => ({ values, rows: Number(count) }));
}

/** A subquery of the rows whose NULL-free key repeats, and perhaps of a few others. */
function repeatingRows(subject: Subject, key: readonly Column[], others: readonly Column[]): string {
  const columns = [...key, ...others];
  if (!canHash(subject, key)) {
    return `(select r.* from ${projection(subject, columns)} r join ${repeatedCombinations(subject, key)} d on ${equalSlots(key, 'r', 'd')})`;
  }
  const hash = hashWithoutNulls(subject, key);
  return projection(subject, columns, `where ${hash} in (select h from ${repeatedHashes(subject, hash)} d)`);
}

/**
 * Tells the repeats that are whole-row copies from those that conflict in one of the `others`, and finds the `shown`
 * worst. Those take a sort of all repeats on one machine.
 */
export async function compareRepeats(
  subject: Subject,
  key: readonly Column[],
  others: readonly Column[],
  shown = 0,
): Promise<Required<Pick<KeyReport, 'duplicates' | 'repeats'>>> {
  const keys = slots(key).join(', ');
  const rest = slots(others, 'v');
  const values = others.map((column, index) => `${shortText(subject, `c${key.length + index}`, column)} as v${index}`);
  const repeating = `select ${[keys, ...values].join(', ')} from ${repeatingRows(subject, key, others)} y`;
  const all = [keys, ...rest].join(', ');
  const variants = `select ${all}, count(*) as alike from (${repeating}) x group by ${all}`;
  const differs = rest.map(
    (name, index) =>
      `case when min(${name}) <> max(${name}) or (count(${name}) > 0 and count(${name}) < count(*)) then 1 else 0 end as d${index}`,
  );
  const shownKey = shown > 0 ? key : [];
  const { texts, order } = worstFirst(subject, shownKey);
  const groups = `select ${['sum(alike) as n', 'count(*) as variants', ...texts, ...differs].join(', ')} from (${variants}) v group by ${keys} having sum(alike) > 1`;
  // The worst groups get a row each, and all the others share the last.
  const place = shown > 0 ? `least(row_number() over (order by ${order}), ${shown + 1})` : '1';
  const ranked = `select g.*, ${place} as place from (${groups}) g`;
  const maxima = [...slots(shownKey, 'w'), ...slots(others, 'd')].map((name) => `max(${name})`);
  const totals = ['place', 'sum(n)', 'sum(n - variants)', 'sum(variants - 1)', ...maxima];
  const sql = `select ${totals.map((total, index) => `${total} as s${index}`).join(', ')} from (${ranked}) p group by place`;
  const places = (await subject.ask('comparing duplicates', sql))
    .toSorted(([left], [right]) => Number(left) - Number(right))
    .map(([, rows, copies, conflicts, ...tail]) => ({
      duplicate: { values: tail.slice(0, shownKey.length), rows: Number(rows) },
      copies: Number(copies),
      conflicts: Number(conflicts),
      differs: tail.slice(shownKey.length).map(Number),
    }));
  return {
    duplicates: places.slice(0, shown).map(({ duplicate }) => duplicate),
    repeats: {
      copiedRows: places.reduce((sum, { copies }) => sum + copies, 0),
      conflictingRows: places.reduce((sum, { conflicts }) => sum + conflicts, 0),
      conflictingColumns: others
        .filter((_, index) => places.some(({ differs }) => differs[index]))
        .map(({ name }) => name),
    },
  };
}
