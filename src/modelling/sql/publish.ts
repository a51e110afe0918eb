import type { ModellingDialect, Query, TableColumn, TableShape } from '../../dialects/modelling/modelling-dialect.js';
import { findNamed, type TablePlan } from '../plan/model-plan.js';
import { convert } from './convert.js';
import { indent, parenthesised, select, unionAll } from './layout.js';
import { columnsOf, freshRows, keptRows, keyOf, nextRows, partitionOf, replacedPartitions } from './load-rows.js';

/** An INSERT, kept apart so that it can be run a few partitions at a time where an engine limits them. */
export interface Write {
  readonly mode: 'insert' | 'overwrite';
  readonly relation: string;
  readonly shape: TableShape;
  readonly query: Query;
}

export type Step = string | Write;

export function statementsOf(dialect: ModellingDialect, step: Step): string[] {
  return typeof step === 'string' ? [step] : dialect[step.mode](step.relation, step.shape, step.query);
}

export const scratchName = (table: string, purpose: string): string => `${table}__keyprobe_${purpose}`;

/** Where a table waits while its successor takes its name. */
export const setAsideName = (table: string): string => scratchName(table, 'old');

export function dropTable(dialect: ModellingDialect, table: string): string {
  return `drop table if exists ${dialect.relation(table)}`;
}

/** Makes a table with the given shape and rows under another name. */
export function fillTable(dialect: ModellingDialect, table: string, shape: TableShape, query: Query): Step[] {
  const relation = dialect.relation(table);
  return [...dialect.createTable(relation, shape, false), { mode: 'insert', relation, shape, query }];
}

/** Puts a finished table in another's place. The old one is dropped last, so a killed build can bring it back. */
export function swapIn(dialect: ModellingDialect, from: string, table: string, exists: boolean): string[] {
  if (!exists) return [dialect.rename(from, table)];
  if (dialect.publishing === 'transaction') return [dropTable(dialect, table), dialect.rename(from, table)];
  const aside = setAsideName(table);
  return [dialect.rename(table, aside), dialect.rename(from, table), dropTable(dialect, aside)];
}

function deleteAndInsert(plan: TablePlan, stage: string, built: string, repeats: boolean): Step[] {
  const { dialect, loadDate, shape } = plan;
  const fresh = freshRows(plan, { stage, built }, repeats);
  const deleteIn = (column: string, values: string): string =>
    `delete from ${built}\nwhere ${dialect.name(column)} in ${parenthesised(values)}`;
  const keys = select([keyOf(plan, 'f')], `from ${repeats ? parenthesised(fresh) : stage} f`);
  return [
    ...(loadDate ? [deleteIn(plan.partition ?? '', replacedPartitions(plan, loadDate, stage, built))] : []),
    ...(repeats || !loadDate ? [deleteIn(plan.key, keys)] : []),
    { mode: 'insert', relation: built, shape, query: { select: fresh } },
  ];
}

function merge(plan: TablePlan, stage: string, built: string, repeats: boolean): string {
  const { dialect, loadDate } = plan;
  const fresh = parenthesised(freshRows(plan, { stage, built }, repeats));
  const changes = [select([...columnsOf(plan, 'f'), 'false as keyprobe_gone'], `from ${fresh} f`)];
  if (loadDate) {
    const replaced = parenthesised(replacedPartitions(plan, loadDate, stage, built));
    changes.push(
      select(
        [...columnsOf(plan, 'b'), 'true'],
        `from ${built} b`,
        `join ${replaced} p on p.keyprobe_partition = ${partitionOf(plan, 'b')}`,
        `left join ${fresh} f on ${keyOf(plan, 'f')} = ${keyOf(plan, 'b')}`,
        `where ${keyOf(plan, 'f')} is null`,
      ),
    );
  }
  const assignments = plan.columns.map(({ name }) => `${dialect.name(name)} = c.${dialect.name(name)}`);
  return [
    `merge into ${built} t`,
    `using ${parenthesised(unionAll(changes))} c on ${keyOf(plan, 'c')} = ${keyOf(plan, 't')}`,
    'when matched and c.keyprobe_gone then delete',
    `when matched then update set\n${indent(assignments.join(',\n'))}`,
    `when not matched then insert values ${parenthesised(columnsOf(plan, 'c').join(',\n'))}`,
  ].join('\n');
}

/** Whether the stage, with the kept rows added, takes the built table's place. */
export function renamesStage({ dialect, loadDate }: TablePlan): boolean {
  return dialect.publishing === 'overwrite-partitions' && !loadDate;
}

/** Publishes an unpartitioned load by adding the kept rows to its stage, which then takes the table's place. */
export function publishByRenaming(plan: TablePlan, stageName: string, table: string): Step[] {
  const { dialect, shape } = plan;
  const stage = dialect.relation(stageName);
  const kept = { select: keptRows(plan, stage, dialect.relation(table)) };
  return [{ mode: 'insert', relation: stage, shape, query: kept }, ...swapIn(dialect, stageName, table, true)];
}

/** Publishes a validated stage into a table that has the plan's columns. */
export function publishLoad(plan: TablePlan, stageName: string, table: string, repeats: boolean): Step[] {
  const { dialect, shape } = plan;
  const [stage, built] = [dialect.relation(stageName), dialect.relation(table)];
  const drop = dropTable(dialect, stageName);
  if (dialect.publishing === 'transaction') return [...deleteAndInsert(plan, stage, built, repeats), drop];
  if (dialect.publishing === 'merge') return [merge(plan, stage, built, repeats), drop];
  if (renamesStage(plan)) return publishByRenaming(plan, stageName, table);
  const tables = { stage, built };
  const query = plan.loadDate ? { select: freshRows(plan, tables, repeats) } : nextRows(plan, tables, repeats);
  return [{ mode: 'overwrite', relation: built, shape, query }, drop];
}

/** Adds to a rejects stage the earlier rejects of keys that this load does not have. */
export function keepRejects(
  plan: TablePlan,
  shape: TableShape,
  names: { readonly stage: string; readonly rejectsStage: string },
  stored: readonly TableColumn[],
): Write {
  const { dialect } = plan;
  const terms = shape.columns.map(({ name, type }) => {
    const column = findNamed(stored, name);
    const input = column && { sql: `b.${dialect.name(column.name)}`, type: column.type };
    return input ? convert(dialect, input, type).sql : `cast(null as ${type.sql})`;
  });
  const earlier = select(
    terms,
    `from ${dialect.relation(shape.name)} b`,
    `left join ${dialect.relation(names.stage)} s on ${keyOf(plan, 's')} = ${keyOf(plan, 'b')}`,
    `where ${keyOf(plan, 's')} is null`,
  );
  return { mode: 'insert', relation: dialect.relation(names.rejectsStage), shape, query: { select: earlier } };
}
