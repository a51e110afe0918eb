import { parseColumnType } from '../../dialects/column-type.js';
import { isTime } from '../../dialects/modelling/types.js';
import { type Field, type ModelPlan, mayRepeat } from '../plan/model-plan.js';
import { keyFields, type Scan } from './checks.js';
import { convert } from './convert.js';
import { countWhere, parenthesised, select } from './layout.js';
import {
  allCopies,
  freshRows,
  keyOf,
  partitionOf,
  replacedPartitions,
  storedLoadTime,
  type Tables,
} from './load-rows.js';
import { fieldTime, type LoadRange, selectRows, storedValue, surrogateKey } from './rows.js';
import { dayOf, toTimestamp } from './times.js';

// The validation of a stage against other load dates, and against the rows already built.

/** `displaced` counts the built rows whose version now turns up in an earlier load date. */
function repeatScan(plan: ModelPlan, loadDate: Field, tables: Tables): Scan {
  const first = (staged: number): string =>
    `min(case when keyprobe_staged = ${staged} then ${storedLoadTime(plan, loadDate, 'c')} end)`;
  const groups = select(
    ['count(*) as copies', `${first(1)} as staged`, `${first(0)} as kept`],
    `from ${allCopies(plan, tables, true)} c`,
    `group by ${keyOf(plan, 'c')}`,
    'having count(*) > 1',
  );
  return {
    from: `${parenthesised(groups)} repeated`,
    checks: [
      { kind: 'repeated', name: 'repeated_rows', count: 'coalesce(sum(copies - 1), 0)' },
      { kind: 'displaced', name: 'displaced_rows', count: countWhere('staged < kept') },
    ],
  };
}

/** Whether a history value can be a date in one row, and the start of that day in another, which has another key. */
function mixesDatesAndTimes({ history, loadDate }: ModelPlan): boolean {
  // A load date is replaced as a whole, however it is spelled.
  if (!history || history === loadDate || history.rule.format !== undefined) return false;
  return !isTime(history.type) || (history.hashedAsWritten && history.type.kind === 'timestamp');
}

/** The versions that are a date in one of the stage's load dates, and a midnight in another. */
function midnightScan(plan: ModelPlan, history: Field, stage: string): Scan {
  const parts = plan.businessKey.map((_, index) => `part_${index + 1}`);
  const rows = select(
    [
      `${keyOf(plan, 's')} as keyprobe_key`,
      ...plan.businessKey.map((field, index) => `${storedValue(plan, field, 's').sql} as ${parts[index]}`),
      `${fieldTime(plan, history, storedValue(plan, history, 's'))} as keyprobe_time`,
    ],
    `from ${stage} s`,
  );
  const groups = select(
    ['keyprobe_time'],
    `from ${parenthesised(rows)} r`,
    `where keyprobe_time = ${toTimestamp(plan.dialect, dayOf('keyprobe_time'))}`,
    `group by ${parts.join(', ')}, keyprobe_time`,
    'having min(keyprobe_key) <> max(keyprobe_key)',
  );
  return {
    from: `${parenthesised(groups)} midnights`,
    checks: [{ kind: 'two-spellings', name: 'two_spellings', count: 'count(*)' }],
  };
}

/** A key has another spelling than before, as `2021-01-01` where it had `2021-01-01 00:00:00`. */
function rekeyScan(plan: ModelPlan, stage: string, built: string): Scan[] {
  const hasSpellings = (field: Field): boolean =>
    field.hashedAsWritten && field.type.kind !== 'integer' && (field.type.kind !== 'text' || field === plan.history);
  if (!keyFields(plan).some(hasSpellings) && !mixesDatesAndTimes(plan)) return [];
  const value = (field: Field, alias: string): string =>
    field === plan.history
      ? fieldTime(plan, field, storedValue(plan, field, alias))
      : storedValue(plan, field, alias).sql;
  const same = keyFields(plan).map((field) => `${value(field, 's')} = ${value(field, 'b')}`);
  const count = countWhere(`${keyOf(plan, 's')} <> ${keyOf(plan, 'b')}`);
  return [
    {
      from: `${stage} s\njoin ${built} b on ${same.join(' and ')}`,
      checks: [{ kind: 'rekeyed', name: 'rekeyed_rows', count }],
    },
  ];
}

/** Built partitions that the load replaces with no row at all, which INSERT OVERWRITE cannot do. */
function emptiedScan(plan: ModelPlan, loadDate: Field, stage: string, built: string, repeats: boolean): Scan {
  const partitions = (rows: string): string =>
    parenthesised(select([`distinct ${partitionOf(plan, 't')} as keyprobe_partition`], `from ${rows} t`));
  const from = [
    `${parenthesised(replacedPartitions(plan, loadDate, stage, built))} r`,
    `join ${partitions(built)} b on b.keyprobe_partition = r.keyprobe_partition`,
    `left join ${partitions(parenthesised(freshRows(plan, { stage, built }, repeats)))} f on f.keyprobe_partition = r.keyprobe_partition`,
  ];
  const count = countWhere('f.keyprobe_partition is null');
  return { from: from.join('\n'), checks: [{ kind: 'emptied', name: 'emptied_partitions', count }] };
}

function overwritesPartitions({ dialect }: ModelPlan): boolean {
  return dialect.publishing === 'overwrite' || dialect.publishing === 'overwrite-partitions';
}

export function historyScans(plan: ModelPlan, tables: Tables): Scan[] {
  const { loadDate, history } = plan;
  const { stage, built } = tables;
  const scans = built === undefined ? [] : rekeyScan(plan, stage, built);
  if (!loadDate) return scans;
  if (mayRepeat(plan)) {
    const midnights = history && mixesDatesAndTimes(plan) ? [midnightScan(plan, history, stage)] : [];
    return [...scans, ...midnights, repeatScan(plan, loadDate, tables)];
  }
  const mayBeRespelled = built !== undefined && loadDate.type.kind === 'text' && overwritesPartitions(plan);
  return mayBeRespelled ? [...scans, emptiedScan(plan, loadDate, stage, built, false)] : scans;
}

/** A value as copies are compared. A file's `1.5` and `TRUE` may have been stored as `1.50` and `true`. */
function comparedValue(plan: ModelPlan, field: Field): string {
  const { dialect } = plan;
  const value = storedValue(plan, field, 'c');
  const { sql, type } = value;
  if (type.kind === 'nested') return dialect.groupable(sql);
  const printed = plan.printedAs?.find(([name]) => name === field.name)?.[1];
  if (printed === undefined) return sql;
  const earlier = parseColumnType(printed);
  if (earlier.kind === 'boolean')
    return `case when lower(${sql}) in ('true', 'false') then lower(${sql}) else ${sql} end`;
  const number = convert(dialect, value, earlier);
  return `case when ${number.loses} then ${sql} else coalesce(${dialect.text(number.sql)}, ${sql}) end`;
}

/** What must also be checked once a version is in two load dates. The copies must agree on `compared`. */
export function repeatScans(plan: ModelPlan, tables: Tables, compared: readonly Field[] = plan.fields): Scan[] {
  const { loadDate } = plan;
  if (!loadDate || !mayRepeat(plan)) return [];
  const values = compared
    .filter((field) => field !== loadDate && !keyFields(plan).includes(field))
    .map((field) => `${comparedValue(plan, field)} as value_${field.position + 1}`);
  const variants = select([`distinct ${keyOf(plan, 'c')}`, ...values], `from ${allCopies(plan, tables, true)} c`);
  const groups = select(['count(*) as variants'], `from ${parenthesised(variants)} v`, `group by ${keyOf(plan, 'v')}`);
  const differing: Scan = {
    from: `${parenthesised(groups)} versions`,
    checks: [{ kind: 'differing', name: 'differing_copies', count: countWhere('variants > 1') }],
  };
  if (tables.built === undefined || !overwritesPartitions(plan)) return [differing];
  return [differing, emptiedScan(plan, loadDate, tables.stage, tables.built, true)];
}

/** The keys that the replaced load dates had, and the load does not. */
function vanishedKeys(plan: ModelPlan, loadDate: Field, stage: string, built: string): string {
  const keys = select(
    [`${keyOf(plan, 'b')} as keyprobe_key`],
    `from ${built} b`,
    `join ${parenthesised(replacedPartitions(plan, loadDate, stage, built))} p on p.keyprobe_partition = ${partitionOf(plan, 'b')}`,
    `left join ${stage} s on ${keyOf(plan, 's')} = ${keyOf(plan, 'b')}`,
    `where ${keyOf(plan, 's')} is null`,
  );
  return `${parenthesised(keys)} v`;
}

/**
 * A version that leaves its load date may have a copy in a later one, which was skipped in its favour. The first scan
 * counts the versions that leave. The second reads the source's later dates, so it is worth running only after that.
 */
export function strandedScans(plan: ModelPlan, { stage, built }: Tables, range: LoadRange): [Scan, Scan] | undefined {
  const { loadDate, source, history } = plan;
  if (!loadDate || !mayRepeat(plan) || built === undefined || range.to === undefined) return undefined;
  const vanished = vanishedKeys(plan, loadDate, stage, built);
  const rows = selectRows(plan, source, { from: range.to }, history ? [history] : []);
  const later = select([`distinct ${surrogateKey(plan, source)} as keyprobe_key`], `from ${parenthesised(rows)} r`);
  return [
    { from: vanished, checks: [{ kind: 'vanished', name: 'vanished_rows', count: 'count(*)' }] },
    {
      from: `${vanished}\njoin ${parenthesised(later)} l on l.keyprobe_key = v.keyprobe_key`,
      checks: [{ kind: 'stranded', name: 'stranded_rows', count: 'count(*)' }],
    },
  ];
}

/** Whether these counts call for writing the whole table anew, since they remove rows from a load date. */
export function needsRewrite(plan: ModelPlan, kind: string): boolean {
  return overwritesPartitions(plan) && (kind === 'displaced' || kind === 'emptied');
}
