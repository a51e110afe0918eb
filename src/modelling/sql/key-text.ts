import type { ColumnType } from '../../dialects/column-type.js';
import type { ModellingDialect } from '../../dialects/modelling/modelling-dialect.js';
import { trailingZeros } from '../../dialects/modelling/standard.js';
import { indent } from './layout.js';

// Stored keys depend on every line of this file: see "The surrogate key" in docs/building.md.

export interface Value {
  readonly sql: string;
  readonly type: ColumnType;
}

const nullDigest = `'${'0'.repeat(40)}'`;

/** Engines print other floats differently. */
export function isWholeFloat(value: string): string {
  return `case when abs(${value}) < 9007199254740992e0 then ${value} = cast(floor(${value}) as double) else false end`;
}

export function withoutTrailingZeros(dialect: ModellingDialect, text: string): string {
  return dialect.replace(text, trailingZeros, '$1');
}

/** A value's text in the key recipe, which is the same on every engine. NULL for a float that is not whole. */
export function keyText(dialect: ModellingDialect, { sql, type }: Value): string {
  switch (type.kind) {
    case 'text':
      if (type.padded) return dialect.replace(dialect.text(sql), ' +$', '');
      return type.sql === dialect.typeName(type) ? sql : dialect.text(sql);
    case 'decimal':
      return type.scale ? withoutTrailingZeros(dialect, dialect.decimalText(sql, type)) : dialect.text(sql);
    case 'float':
      return `case when ${isWholeFloat(sql)} then ${dialect.text(`cast(${sql} as bigint)`)} end`;
    case 'timestamp':
    case 'time':
      return dialect.timestampText(type.zoned && type.kind === 'timestamp' ? dialect.toUtc(sql, type) : sql);
    case 'boolean':
      return `case when ${sql} then 'true' when not ${sql} then 'false' end`;
    case 'binary':
      return dialect.hex(sql);
    default:
      return dialect.text(sql);
  }
}

/** `sha1(concat(sha1(part), ...))` over the parts' texts. */
export function hashParts(dialect: ModellingDialect, texts: readonly string[]): string {
  const digests = texts.map((text) => `coalesce(${dialect.sha1(text)}, ${nullDigest})`);
  return dialect.sha1(digests.length > 1 ? `concat(\n${indent(digests.join(',\n'))}\n)` : digests.join());
}
