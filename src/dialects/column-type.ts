export type TypeKind =
  | 'integer'
  | 'decimal'
  | 'float'
  | 'text'
  | 'boolean'
  | 'date'
  | 'timestamp'
  | 'time'
  | 'binary'
  | 'uuid'
  | 'nested'
  | 'other';

export interface ColumnType {
  readonly kind: TypeKind;
  /** The type as its engine spells it. */
  readonly sql: string;
  /** A decimal's digits, a timestamp's fraction digits or a text's length, where the type states them. */
  readonly precision?: number;
  readonly scale?: number;
  readonly zoned?: boolean;
  /** CHAR, which engines pad with spaces. */
  readonly padded?: boolean;
}

const kinds: readonly (readonly [RegExp, TypeKind])[] = [
  [/^(array|map|row|struct|union|uniontype|json|variant)\b|\]$/, 'nested'],
  [/^(u?(tiny|small|big|huge)int|u?integer|int|long|short|byte)$/, 'integer'],
  [/^(decimal|numeric)\b/, 'decimal'],
  [/^(double|float|real)\b/, 'float'],
  [/^(varchar|char|string|text|enum)\b/, 'text'],
  [/^bool(ean)?$/, 'boolean'],
  [/^date$/, 'date'],
  [/^(timestamp|datetime)/, 'timestamp'],
  [/^time(tz)?\b/, 'time'],
  [/^(blob|binary|varbinary)$/, 'binary'],
  [/^uuid$/, 'uuid'],
];

/** Reads a type name from any engine, or from a spec. */
export function parseColumnType(spelling: string): ColumnType {
  const folded = spelling.trim().toLowerCase();
  const kind = kinds.find(([pattern]) => pattern.test(folded))?.[1] ?? 'other';
  if (kind === 'nested' || kind === 'other' || folded.startsWith('enum')) return { kind, sql: spelling };
  const [, precision, scale] = /\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\)/.exec(folded) ?? [];
  return {
    kind,
    sql: folded,
    ...(precision !== undefined && { precision: Number(precision) }),
    ...(kind === 'decimal' && { scale: Number(scale ?? 0) }),
    ...(/with (local )?time zone|^time(stamp)?tz|_ltz$/.test(folded) && { zoned: true }),
    ...(/^char\b/.test(folded) && { padded: true }),
  };
}
