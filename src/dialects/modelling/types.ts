import { type ColumnType, parseColumnType } from '../column-type.js';

export const textType = parseColumnType('varchar');
export const integerType = parseColumnType('integer');
export const booleanType = parseColumnType('boolean');
export const dateType = parseColumnType('date');
export const timestampType = parseColumnType('timestamp');

const integerSizes: readonly (readonly [RegExp, digits: number, portableName: string])[] = [
  [/^(tinyint|byte)$/, 3, 'tinyint'],
  [/^(smallint|short|utinyint)$/, 5, 'smallint'],
  [/^(integer|int|usmallint)$/, 10, 'integer'],
  [/^(bigint|long|uinteger)$/, 19, 'bigint'],
  [/^ubigint$/, 20, 'decimal(20,0)'],
];

const integerSize = (type: ColumnType): (typeof integerSizes)[number] | undefined =>
  integerSizes.find(([pattern]) => pattern.test(type.sql));

/** The digits that an integer or a decimal can have before the point. */
function wholeDigits(type: ColumnType): number {
  return type.kind === 'decimal' ? (type.precision ?? 18) - (type.scale ?? 0) : (integerSize(type)?.[1] ?? 38);
}

export function isExactNumber(type: ColumnType): boolean {
  return type.kind === 'integer' || type.kind === 'decimal';
}

export function isTime(type: ColumnType): boolean {
  return type.kind === 'date' || type.kind === 'timestamp';
}

export function hasNanoseconds(type: ColumnType): boolean {
  return type.kind === 'timestamp' && (type.sql === 'timestamp_ns' || (type.precision ?? 0) > 6);
}

/** The name that all engines share for a type, or else the type's own. */
export function portableTypeName(type: ColumnType): string {
  if (type.kind === 'integer') return integerSize(type)?.[2] ?? 'decimal(38,0)';
  if (type.kind === 'decimal') return `decimal(${type.precision ?? 18},${type.scale ?? 0})`;
  if (type.kind === 'float') return type.sql.startsWith('double') ? 'double' : 'real';
  if (type.kind === 'text') return 'varchar';
  return type.kind === 'boolean' ? 'boolean' : type.sql;
}

/** A type that holds every value of both. */
export function commonType(left: ColumnType, right: ColumnType): ColumnType {
  if (left.sql === right.sql) return left;
  if (isExactNumber(left) && isExactNumber(right)) {
    const unsigned = left.sql.startsWith('u') || right.sql.startsWith('u');
    if (left.kind === 'integer' && right.kind === 'integer' && !unsigned) {
      return wholeDigits(left) >= wholeDigits(right) ? left : right;
    }
    const scale = Math.max(left.scale ?? 0, right.scale ?? 0);
    const precision = Math.max(wholeDigits(left), wholeDigits(right)) + scale;
    return precision > 38 ? textType : parseColumnType(`decimal(${precision},${scale})`);
  }
  if ([left, right].every((type) => type.kind === 'float' || isExactNumber(type))) return parseColumnType('double');
  if (isTime(left) && isTime(right)) {
    return [left, right].find(hasNanoseconds) ?? (right.kind === 'timestamp' ? right : left);
  }
  return left.kind === right.kind ? right : textType;
}
