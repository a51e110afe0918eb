import { columnList } from '../wording.js';
import { repeatedCombinations } from './duplicates.js';
import { canHash, hashOf, repeatedHashes } from './hashes.js';
import { packColumns } from './key-count.js';
import type { ColumnStatistics } from './statistics.js';
import { askCounts, type Column, columnValue, type Row, rowsOf, type Subject, slots } from './subject.js';

export interface Pivot {
  readonly columns: readonly Column[];
  /** With more pairs than this, none is compared. */
  readonly mostPairs: number;
}

export interface Comparison {
  /** The columns to compare. They include every pivot's. */
  readonly columns: readonly Column[];
  /** A proven key. Where it packs into a number, each pair is compared once and not twice. */
  readonly key: readonly ColumnStatistics[];
  /** The table's size. It only guides the choice of SQL. */
  readonly rows: number;
  readonly mostMasks: number;
}

export interface Pairing {
  /** How many pairs of rows agree on the pivot, or a few more. */
  readonly pairs: number;
  /** The distinct sets of columns in which those pairs differ. Of more than `mostMasks`, the smallest. */
  readonly masks: readonly bigint[];
}

/** Within INT on every engine. */
const bitsPerWord = 30;
const pairsOfGroups = 'sum(cast(n as double) * (n - 1) / 2)';

function activityOf(pivots: readonly Pivot[]): string {
  return `pairing rows by ${pivots.map(({ columns }) => columnList(columns.map(({ name }) => name))).join(', ')}`;
}

/** Pairs the rows that agree on a pivot, in the engine, and fetches every way in which two of them differ. */
export class RowPairer {
  private readonly order: string | undefined;
  private readonly words: readonly (readonly Column[])[];

  constructor(
    private readonly subject: Subject,
    private readonly comparison: Comparison,
  ) {
    const { columns, key } = comparison;
    this.order = packColumns(subject, key)?.code;
    this.words = Array.from({ length: Math.ceil(columns.length / bitsPerWord) }, (_, word) =>
      columns.slice(word * bitsPerWord, (word + 1) * bitsPerWord),
    );
  }

  /** In the order of the pivots. */
  pair(pivots: readonly Pivot[]): Promise<Pairing[]> {
    const areHashable = pivots.every(({ columns }) => canHash(this.subject, columns));
    return areHashable ? this.pairByHashes(pivots) : Promise.all(pivots.map((pivot) => this.countThenPair(pivot)));
  }

  private async countThenPair(pivot: Pivot): Promise<Pairing> {
    const { subject } = this;
    const groups = repeatedCombinations(subject, pivot.columns);
    const count = `select sum(n), ${pairsOfGroups} from ${groups} d`;
    const [repeatingRows = 0, pairs = 0] = await askCounts(subject, activityOf([pivot]), count);
    if (pairs === 0 || pairs > pivot.mostPairs) return { pairs, masks: [] };
    const rows = this.rowsSql();
    const inGroup = pivot.columns.map((column, index) => `r.${this.slotOf(column)} = d.c${index}`).join(' and ');
    const fewRepeat = repeatingRows < this.comparison.rows / 2;
    const partners = fewRepeat ? `(select r.* from ${rows} r join ${groups} d on ${inGroup})` : rows;
    const found = await subject.ask(activityOf([pivot]), this.masksSql(pivot, rows, partners));
    return { pairs, masks: found.map((row) => this.readMask(row)) };
  }

  /**
   * One scan of all columns serves every pivot. A hash only sets aside the rows that cannot pair: the joins compare
   * the values, so a collision changes no mask.
   */
  private async pairByHashes(pivots: readonly Pivot[]): Promise<Pairing[]> {
    const { subject } = this;
    const parts = pivots.map((pivot, index) => {
      const hash = hashOf(subject, pivot.columns, this.comparison.rows);
      const groups = `keyprobe_groups${index}`;
      const pairs = `(select coalesce(${pairsOfGroups}, 0) as pairs from ${groups})`;
      const repeating = `(select * from keyprobe_repeating where p${index})`;
      return {
        groups: `${groups} as materialized ${repeatedHashes(subject, hash)}`,
        flag: `${hash} in (select h from ${groups} where ${pairs} <= ${pivot.mostPairs}) as p${index}`,
        masks: `select ${index}, p.pairs, m.* from ${pairs} p left join (${this.masksSql(pivot, repeating, repeating)}) m on true`,
      };
    });
    const flagged = this.rowsSql(parts.map(({ flag }) => flag));
    const shared = [
      ...parts.map(({ groups }) => groups),
      `keyprobe_repeating as materialized (select * from ${flagged} r where ${slots(pivots, 'p').join(' or ')})`,
    ];
    const sql = `with ${shared.join(', ')} ${parts.map(({ masks }) => masks).join(' union all ')}`;
    const found = await subject.ask(activityOf(pivots), sql);
    return pivots.map((_, index) => {
      const rows = found.filter(([place]) => Number(place) === index);
      const masks = rows.map((row) => row.slice(2)).filter(([word]) => word !== null);
      return { pairs: Number(rows[0]?.[1]), masks: masks.map((row) => this.readMask(row)) };
    });
  }

  private slotOf(column: Column): string {
    return `c${this.comparison.columns.indexOf(column)}`;
  }

  private rowsSql(extras: readonly string[] = []): string {
    const { subject, order } = this;
    const values = this.comparison.columns.map((column, index) => `${columnValue(subject, column)} as c${index}`);
    return `(select ${[...values, ...(order ? [`${order} as k`] : []), ...extras].join(', ')} from ${rowsOf(subject)} t)`;
  }

  /** Selects the words of each distinct mask, and then its size. */
  private masksSql({ columns: pivot }: Pivot, left: string, right: string): string {
    const { words, order } = this;
    const compare = (column: Column, operator: string): string =>
      `a.${this.slotOf(column)} ${operator} b.${this.slotOf(column)}`;
    const masks = words.map((columns, word) => {
      const bits = columns.flatMap((column, bit) =>
        pivot.includes(column) ? [] : `cast(${compare(column, '<>')} as integer) * ${2 ** bit}`,
      );
      return `${bits.join(' + ') || 0} as m${word}`;
    });
    const sizes = words.map(
      (columns, word) =>
        `(${columns.map((_, bit) => `cast(m${word} % ${2 ** (bit + 1)} >= ${2 ** bit} as integer)`).join(' + ')})`,
    );
    const agree = pivot.map((column) => compare(column, '=')).join(' and ');
    const distinct = `select distinct ${masks.join(', ')} from ${left} a join ${right} b on ${agree}${order ? ' where a.k < b.k' : ''}`;
    return `select ${slots(words, 'm').join(', ')}, ${sizes.join(' + ')} as n from (${distinct}) m order by n limit ${this.comparison.mostMasks}`;
  }

  private readMask(row: Row): bigint {
    return this.words.reduce((mask, _, word) => mask | (BigInt(row[word] ?? 0) << BigInt(word * bitsPerWord)), 0n);
  }
}
