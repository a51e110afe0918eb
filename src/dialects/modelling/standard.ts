import type { Dialect } from '../dialect.js';
import type { Destination, Query, TableColumn, TableDialect, ValueDialect } from './modelling-dialect.js';

/** Matches the zeros that end a fraction, and a point that only zeros follow. Replace it with `$1`. */
export const trailingZeros = '[.]0*$|([.][0-9]*[1-9])0+$';

export function queryText(query: Query): string {
  return query.with ? `${query.with}\n${query.select}` : query.select;
}

export function schemaOf(base: Dialect, { catalog, schema }: Destination): string {
  return [catalog, schema].flatMap((part) => (part === undefined ? [] : base.name(part))).join('.');
}

/** A parenthesised column list, one to a line. */
export function columnDefinitions(base: Dialect, columns: readonly TableColumn[]): string {
  const lines = columns.map(
    ({ name, type, comment }) => `  ${base.name(name)} ${type.sql}${comment ? ` comment ${base.string(comment)}` : ''}`,
  );
  return `(\n${lines.join(',\n')}\n)`;
}

type Replacing = Pick<ValueDialect, 'replace'>;

/** A time's text with dashes and a space, and without the digits past microseconds, which an engine would round. */
export function isoText(dialect: Replacing, text: string): string {
  return dialect.replace(`translate(${text}, '/T', '- ')`, '([.][0-9]{6})[0-9]+', '$1');
}

export function digitsToIso(dialect: Replacing, digits: string, withClock: boolean): string {
  const [clock, spelled] = withClock ? ['(..)(..)(..)', ' $4:$5:$6'] : ['', ''];
  return dialect.replace(digits, `^(....)(..)(..)${clock}$`, `$1-$2-$3${spelled}`);
}

/** Respells Z, +08 and +0800 as +08:00. */
export function withFullOffset(dialect: Replacing, text: string): string {
  const withMinutes = dialect.replace(`replace(${text}, 'Z', '+00')`, '([+-][0-9]{2})$', '$1:00');
  return dialect.replace(withMinutes, ' ?([+-][0-9]{2}):?([0-9]{2})$', '$1:$2');
}

type Shared = Pick<ValueDialect, 'text' | 'decimalText' | 'timestampText' | 'hex' | 'sha1' | 'tryCast'> &
  Pick<ValueDialect, 'replace' | 'newestValue' | 'oldestValue' | 'groupable' | 'fromUtc'> &
  Pick<TableDialect, 'today'> &
  Pick<TableDialect, 'destination' | 'relation' | 'relationInView' | 'rename' | 'insert' | 'overwrite' | 'createView'>;

/** What most engines share. Each dialect amends it. */
export function standardModelling(base: Dialect, destination: Destination): Dialect & Shared {
  const relation = (table: string): string => [schemaOf(base, destination), base.name(table)].filter(Boolean).join('.');
  const text = (value: string): string =>
    `cast(${value} as ${['hive', 'spark'].includes(base.engine) ? 'string' : 'varchar'})`;
  return {
    ...base,
    destination,
    text,
    decimalText: text,
    timestampText: text,
    hex: (binary) => `lower(hex(${binary}))`,
    sha1: (value) => `sha1(${value})`,
    tryCast: (value, typeName) => `try_cast(${value} as ${typeName})`,
    replace: (value, pattern, replacement) =>
      `regexp_replace(${value}, ${base.string(pattern)}, ${base.string(replacement)})`,
    // Trino's last_value searches back through all the NULLs for each row.
    newestValue: (value, time) => `max_by(${value}, ${time})`,
    oldestValue: (value, time) => `min_by(${value}, ${time})`,
    groupable: (nested) => nested,
    fromUtc: (timestamp) => timestamp,
    today: 'current_date',
    relation,
    relationInView: relation,
    rename: (from, to) => `alter table ${relation(from)} rename to ${relation(to)}`,
    insert: (target, _shape, query) => [`insert into ${target}\n${queryText(query)}`],
    overwrite: (target, _shape, query) => [`insert overwrite table ${target}\n${queryText(query)}`],
    createView: (view, comment, select) => [
      `create or replace view ${view}\ncomment ${base.string(comment)} as\n${select}`,
    ],
  };
}
