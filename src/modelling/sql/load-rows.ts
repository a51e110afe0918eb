import type { Query } from '../../dialects/modelling/modelling-dialect.js';
import type { Field, ModelPlan } from '../plan/model-plan.js';
import { countWhere, parenthesised, select, unionAll } from './layout.js';
import { loadTime, storedValue } from './rows.js';
import { readTime } from './times.js';

// How the rows of a load combine with those already built. Both relations have the plan's columns.

export interface Tables {
  readonly stage: string;
  /** Absent before the first build. */
  readonly built?: string;
}

export function columnsOf(plan: ModelPlan, alias: string): string[] {
  return plan.columns.map(({ name }) => `${alias}.${plan.dialect.name(name)}`);
}

export function keyOf(plan: ModelPlan, alias: string): string {
  return `${alias}.${plan.dialect.name(plan.key)}`;
}

export function partitionOf(plan: ModelPlan, alias: string): string {
  return `${alias}.${plan.dialect.name(plan.partition ?? '')}`;
}

export function storedLoadTime(plan: ModelPlan, loadDate: Field, alias: string): string {
  return loadTime(plan, loadDate, storedValue(plan, loadDate, alias));
}

/** The built partitions that the stage has rows for, as `keyprobe_partition`. One day may be spelled in two ways. */
export function replacedPartitions(plan: ModelPlan, loadDate: Field, stage: string, built: string): string {
  const distinct = (table: string): string =>
    select([`distinct ${partitionOf(plan, 't')} as keyprobe_partition`], `from ${table} t`);
  if (loadDate.type.kind !== 'text') return distinct(stage);
  const time = readTime(plan.dialect, { sql: 'keyprobe_partition', type: loadDate.type }, loadDate.rule.format);
  const timed = (table: string): string =>
    parenthesised(
      select(['keyprobe_partition', `${time} as keyprobe_time`], `from ${parenthesised(distinct(table))} p`),
    );
  return select(
    ['distinct b.keyprobe_partition'],
    `from ${timed(built)} b`,
    `join ${timed(stage)} s on s.keyprobe_time = b.keyprobe_time`,
  );
}

/** The built rows that the load does not replace. */
export function keptRows(plan: ModelPlan, stage: string, built: string): string {
  const { loadDate } = plan;
  const [replacing, match, marker] = loadDate
    ? [parenthesised(replacedPartitions(plan, loadDate, stage, built)), partitionOf(plan, 'b'), 's.keyprobe_partition']
    : [stage, keyOf(plan, 'b'), keyOf(plan, 's')];
  return select(
    columnsOf(plan, 'b'),
    `from ${built} b`,
    `left join ${replacing} s on ${marker} = ${match}`,
    `where ${marker} is null`,
  );
}

/** The stage's rows and the kept ones, told apart by `keyprobe_staged`. `rivalsOnly` keeps those with a staged key. */
export function allCopies(plan: ModelPlan, { stage, built }: Tables, rivalsOnly: boolean): string {
  const staged = select([...columnsOf(plan, 's'), '1 as keyprobe_staged'], `from ${stage} s`);
  if (built === undefined) return parenthesised(staged);
  const keys = parenthesised(select([`distinct ${keyOf(plan, 's')}`], `from ${stage} s`));
  const kept = select(
    [...columnsOf(plan, 'k'), '0 as keyprobe_staged'],
    `from ${parenthesised(keptRows(plan, stage, built))} k`,
    rivalsOnly && `join ${keys} s on ${keyOf(plan, 's')} = ${keyOf(plan, 'k')}`,
  );
  return parenthesised(unionAll([staged, kept]));
}

/** Each version once, in the earliest load date that has it: of the whole table, or those among the stage's rows. */
export function firstCopies(plan: ModelPlan, loadDate: Field, tables: Tables, scope: 'table' | 'stage'): string {
  const rank = `row_number() over (partition by ${keyOf(plan, 'c')} order by ${storedLoadTime(plan, loadDate, 'c')} nulls last)`;
  const ranked = select(['c.*', `${rank} as keyprobe_copy`], `from ${allCopies(plan, tables, scope === 'stage')} c`);
  const filter = `where keyprobe_copy = 1${scope === 'stage' ? ' and keyprobe_staged = 1' : ''}`;
  return select(columnsOf(plan, 'r'), `from ${parenthesised(ranked)} r`, filter);
}

/** The stage's rows that are to be published. `repeats` is false where no key can be in two load dates. */
export function freshRows(plan: ModelPlan, tables: Tables, repeats: boolean): string {
  return repeats && plan.loadDate
    ? firstCopies(plan, plan.loadDate, tables, 'stage')
    : select(columnsOf(plan, 's'), `from ${tables.stage} s`);
}

function besideBuilt(plan: ModelPlan, stage: string, built: string): string {
  return `from ${stage} s\nleft join ${built} b on ${keyOf(plan, 'b')} = ${keyOf(plan, 's')}`;
}

/** The stage's rows whose key is not built yet. */
export function newRows(plan: ModelPlan, stage: string, built: string): string {
  return select(columnsOf(plan, 's'), besideBuilt(plan, stage, built), `where ${keyOf(plan, 'b')} is null`);
}

/** Counts the stage's new rows, and those that differ from their built row. A nested value is taken to differ. */
export function countNewAndChanged(plan: ModelPlan, stage: string, built: string): string {
  const differences = plan.columns.map(({ name, type }) => {
    const column = plan.dialect.name(name);
    return type.kind === 'nested' ? 'true' : `(s.${column} is distinct from b.${column})`;
  });
  const changed = `${keyOf(plan, 'b')} is not null and ${parenthesised(differences.join('\nor '))}`;
  return select([countWhere(`${keyOf(plan, 'b')} is null`), countWhere(changed)], besideBuilt(plan, stage, built));
}

/** All the rows that the table has once the load is published. */
export function nextRows(plan: ModelPlan, tables: Tables, repeats: boolean): Query {
  if (repeats && plan.loadDate) return { select: firstCopies(plan, plan.loadDate, tables, 'table') };
  const kept = tables.built === undefined ? [] : [keptRows(plan, tables.stage, tables.built)];
  return { select: unionAll([freshRows(plan, tables, false), ...kept]) };
}
