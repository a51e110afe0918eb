import { isTime } from '../../dialects/modelling/types.js';
import { columnList, formatCount } from '../../wording.js';
import type { Field, ModelPlan } from '../plan/model-plan.js';
import { type Check, keyList, type Scan, selectCounts } from './checks.js';
import { needsRewrite } from './history-checks.js';
import { comment, indent, parenthesised } from './layout.js';

/** `key`: the data breaks a key or a link. `value`: a value cannot be read as the spec says. */
export type FaultKind = 'key' | 'value';

export interface Fault {
  readonly kind: FaultKind;
  /** What is counted. It follows a number of rows. */
  readonly what: string;
  readonly advice: string;
}

function misfitAdvice({ type, rule }: Field): string {
  if (isTime(type)) return 'Fix the value, or give the column a "format" such as dd/MM/yyyy, or another "type".';
  if (rule.type !== undefined) return 'Fix the value, or widen or remove the "type" of the column.';
  return 'Fix the value, or run keyprobe build, which widens the column, and generate any SQL files again.';
}

/** What a count above its limit means. Undefined for one that is only reported. */
export function faultOf(plan: ModelPlan, check: Check): Fault | undefined {
  const key = (what: string, advice: string): Fault => ({ kind: 'key', what, advice });
  const value = (what: string, advice: string): Fault => ({ kind: 'value', what, advice });
  switch (check.kind) {
    case 'null-keys':
      return key(`with a NULL in the key ${keyList(plan)}`, 'Fix the source, or leave them out with "where".');
    case 'duplicates':
      return key(
        `with a repeated key ${keyList(plan)}`,
        'Fix the source or the key, or choose among them with "dedupe".',
      );
    case 'differing':
      return key(
        `with one key ${keyList(plan)} in two load dates, whose copies differ`,
        'Fix the source, or give the model a history column that tells them apart.',
      );
    case 'stranded':
      return key(
        'that these load dates no longer have, but a later one does',
        'Build the later dates with them, by --from with no --to, so that they move there.',
      );
    case 'rekeyed':
      return key(
        `whose key ${keyList(plan)} is spelled differently than when it was built`,
        'Spell it as before, or build anew with --full-refresh.',
      );
    case 'two-spellings':
      return key(
        `whose ${plan.history?.name} is a date in one load date, and the midnight of that date in another`,
        'Those give one version two keys. Spell it one way, or give the column "type: timestamp".',
      );
    case 'orphans': {
      const { fields, parent, maxOrphans } = check.link;
      if (maxOrphans === undefined) return undefined;
      const allowed =
        maxOrphans > 0 && maxOrphans < 1 ? `${+(maxOrphans * 100).toPrecision(12)}%` : formatCount(maxOrphans);
      return key(
        `whose ${columnList(fields.map(({ name }) => name))} is not in ${parent}, where maxOrphans allows ${allowed}`,
        'Load the parent first, or raise maxOrphans.',
      );
    }
    case 'no-load-date':
      return value(`with no load date in ${plan.loadDate?.name}`, 'Fix the source, or leave them out with "where".');
    case 'bad-time': {
      const { name, rule } = check.field;
      return value(
        `whose ${name} cannot be read as a time${rule.format ? ` in the format ${rule.format}` : ''}`,
        rule.format
          ? 'Fix the value or the format, or leave the rows out with "where".'
          : 'Fix the value, or give the column a "format" such as dd/MM/yyyy or MM/dd/yyyy: day-first or month-first is never guessed.',
      );
    }
    case 'bad-float':
      return value(
        `whose key column ${check.field.name} is a floating-point number that is not whole or not below 2^53`,
        'Engines print those differently. Give the column a decimal "type", or choose another key.',
      );
    case 'lossy':
      return value(
        `whose ${check.field.name} does not fit the type ${check.field.type.sql} without loss`,
        misfitAdvice(check.field),
      );
    case 'merged':
      return value(
        `whose ${check.field.name} would merge with another spelling as ${check.field.type.sql}`,
        'Give the column "type: varchar".',
      );
    case 'rounded':
      return value(
        `whose ${check.field.name} is read only to the millisecond, which could change keys`,
        "First run: set session CATALOG.timestamp_precision = 'NANOSECONDS', for the catalog of the source.",
      );
    case 'lossy-expression':
      return value(
        `for which the expression of ${check.field.name} gives a value that does not fit ${check.field.type.sql}`,
        'Generate the SQL again with --db, so that the engine can tell its type.',
      );
    default:
      return undefined;
  }
}

/** The count that a check may reach: a number, or below 1 a share of the loaded rows. */
export function limitOf(check: Check): number {
  return check.kind === 'orphans' ? (check.link.maxOrphans ?? 0) : 0;
}

const beyondScripts: Omit<Fault, 'kind'> = {
  what: 'that must leave another load date',
  advice: 'Run keyprobe build for this load, which rewrites the table.',
};

/** A query that shows the counts, and fails where `build` would stop. */
export function selectVerdict(plan: ModelPlan, scans: readonly Scan[]): string {
  const stops = scans
    .flatMap(({ checks }) => checks)
    .flatMap((check) => {
      const fault = needsRewrite(plan, check.kind) ? beyondScripts : faultOf(plan, check);
      if (!fault) return [];
      const limit = limitOf(check);
      const exceeded = `${check.name} > ${limit > 0 && limit < 1 ? `${limit} * loaded_rows` : limit}`;
      const message = `${plan.model.name} has rows ${fault.what}. ${fault.advice}`;
      const stop = `${plan.dialect.stopWhen(exceeded, message)} as ${check.name}_check`;
      return [plan.dialect.engine === 'hive' ? `${comment(message)}\n${stop}` : stop];
    });
  return `select\n${indent(['counts.*', ...stops].join(',\n'))}\nfrom ${parenthesised(selectCounts(scans, false))} counts`;
}
