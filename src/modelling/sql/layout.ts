import { printable } from '../../printable.js';

/** Indents lines, except those inside a quoted name or string, which would change it. */
export function indent(sql: string): string {
  const quotedOrBreak = /--[^\n]*|'(?:\\'(?=\w)|[^'])*'|"[^"]*"|`[^`]*`|\n/g;
  return `  ${sql.replace(quotedOrBreak, (match) => (match === '\n' ? '\n  ' : match))}`;
}

export function parenthesised(sql: string): string {
  return `(\n${indent(sql)}\n)`;
}

/** A user's own SQL as one term. It may end in a comment. */
export function userSql(sql: string): string {
  return /--|\n/.test(sql.trim()) ? `(${sql.trim()}\n)` : `(${sql.trim()})`;
}

export function select(terms: readonly string[], ...clauses: readonly (string | false | undefined)[]): string {
  const line = terms.join(', ');
  const head = line.length <= 100 && !line.includes('\n') ? `select ${line}` : `select\n${indent(terms.join(',\n'))}`;
  return [head, ...clauses.filter(Boolean)].join('\n');
}

export function where(conditions: readonly (string | false | undefined)[]): string | undefined {
  const terms = conditions.filter(Boolean);
  return terms.length > 0 ? `where ${terms.join('\n  and ')}` : undefined;
}

export function unionAll(selects: readonly string[]): string {
  return selects.join('\nunion all\n');
}

export function aliased(value: string, name: string): string {
  return value === name ? name : `${value} as ${name}`;
}

export function countWhere(condition: string): string {
  return `count(case when ${condition} then 1 end)`;
}

export function comment(text: string): string {
  // Hive and Spark substitute variables in comments too, and their clients split scripts at any semicolon or quote.
  return `-- ${printable(text).replace(/[;'"`$\\]/g, '')}`;
}

export type CommonTable = readonly [name: string, select: string];

export function withClause(tables: readonly CommonTable[]): string {
  return `with ${tables.map(([name, body]) => `${name} as ${parenthesised(body)}`).join(',\n')}`;
}
