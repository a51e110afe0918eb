import { type ColumnType, parseColumnType } from '../../dialects/column-type.js';
import type { ModellingDialect } from '../../dialects/modelling/modelling-dialect.js';
import { commonType, hasNanoseconds, isExactNumber, isTime } from '../../dialects/modelling/types.js';
import { keyText, type Value, withoutTrailingZeros } from './key-text.js';
import { dayOf, isGiven, readTime, toTimestamp } from './times.js';

export interface Input extends Value {
  /** A text file's own way to read the column, such as `1,234.50`. */
  readonly fromWritten?: (text: string) => string;
  /** A type that every value of the text is known to fit. */
  readonly fits?: ColumnType;
}

export interface Conversion {
  readonly sql: string;
  /** Holds for a value that does not survive. Absent where all do. */
  readonly loses?: string;
}

export function storedType(dialect: ModellingDialect, type: ColumnType): ColumnType {
  return parseColumnType(dialect.typeName(type));
}

export function isSameType(left: ColumnType, right: ColumnType): boolean {
  const spelling = ({ sql }: ColumnType): string => sql.toLowerCase().replace(/[\s"`]/g, '');
  return spelling(left) === spelling(right);
}

/** Whether a stored type has a value for each value of another. */
export function holds(dialect: ModellingDialect, wide: ColumnType, narrow: ColumnType): boolean {
  const widened = isExactNumber(wide) && isExactNumber(narrow) ? commonType(narrow, wide) : narrow;
  return [narrow, widened].some((type) => isSameType(storedType(dialect, type), wide));
}

function unless(input: Input, survives: string): string {
  return `(${isGiven(input)} and not coalesce(${survives}, false))`;
}

function toText(dialect: ModellingDialect, input: Input): string {
  const { sql, type } = input;
  if (type.kind === 'nested') return dialect.toText(sql, type);
  if (type.kind === 'decimal') return dialect.decimalText(sql, type);
  return type.kind === 'float' ? dialect.text(sql) : keyText(dialect, input);
}

function toTime(dialect: ModellingDialect, input: Input, to: ColumnType, format: string | undefined): Conversion {
  const time = readTime(dialect, input, format);
  if (to.kind === 'date') {
    return { sql: dayOf(time), loses: unless(input, `${toTimestamp(dialect, dayOf(time))} = ${time}`) };
  }
  const sql = `cast(${to.zoned ? dialect.fromUtc(time) : time} as ${to.sql})`;
  const keepsNanoseconds = hasNanoseconds(to) || dialect.engine === 'hive';
  if (input.type.kind === 'text') {
    const tooFine = dialect.matches(input.sql, '[.][0-9]{6}0*[1-9]');
    const exact = `case when ${tooFine} then ${dialect.tryCast(input.sql, to.sql)} else ${sql} end`;
    if (keepsNanoseconds && !to.zoned && format === undefined) {
      return { sql: exact, loses: unless(input, `${exact} is not null`) };
    }
    return { sql, loses: unless(input, `${time} is not null and not ${tooFine}`) };
  }
  if (!isTime(input.type)) return { sql, loses: unless(input, `${time} is not null`) };
  if (!hasNanoseconds(input.type) || keepsNanoseconds) return { sql };
  return { sql, loses: unless(input, `${readTime(dialect, { sql, type: to })} = ${time}`) };
}

function fromText(dialect: ModellingDialect, input: Input, to: ColumnType): Conversion {
  const sql = dialect.tryCast(input.sql, to.sql);
  const plain = `not ${dialect.matches(input.sql, '^ *[+-]?0[0-9]')}`;
  const sameNumber = `cast(${sql} as double) = ${dialect.tryCast(input.sql, 'double')}`;
  const sameDigits = `${keyText(dialect, { sql, type: to })} = ${withoutTrailingZeros(dialect, input.sql)}`;
  const survives: Partial<Record<ColumnType['kind'], string>> = {
    integer: `${dialect.text(sql)} = ${input.sql}`,
    decimal: `${sameDigits} or (${plain} and length(${input.sql}) < 16 and ${sameNumber})`,
    // A double holds 15 digits for sure, which is too few for a long id.
    float: `${sql} is not null and ${plain} and not ${dialect.matches(input.sql, '^[+-]?[0-9]{16,}$')}`,
  };
  return { sql, loses: unless(input, survives[to.kind] ?? `${sql} is not null`) };
}

/** A value in another type, which must be one that the engine stores. */
export function convert(dialect: ModellingDialect, input: Input, to: ColumnType, format?: string): Conversion {
  const from = input.type;
  if (isSameType(from, to)) return { sql: input.sql };
  if (to.kind === 'text') return { sql: toText(dialect, input) };
  const { fits } = input;
  if (fits && format === undefined && holds(dialect, to, fits)) {
    return { sql: `cast(${input.fromWritten?.(input.sql) ?? input.sql} as ${to.sql})` };
  }
  if (input.fromWritten && format === undefined) {
    const read = input.fromWritten(input.sql);
    const sql = dialect.tryCast(read, to.sql);
    return { sql, loses: unless(input, `${sql} = ${read}`) };
  }
  if (isTime(to)) return toTime(dialect, input, to, format);
  if (from.kind === 'text') return fromText(dialect, input, to);
  if (holds(dialect, to, from) || to.kind === 'nested') return { sql: `cast(${input.sql} as ${to.sql})` };
  const sql = dialect.tryCast(input.sql, to.sql);
  return { sql, loses: unless(input, `${dialect.tryCast(sql, dialect.typeName(from))} = ${input.sql}`) };
}
