import type { Query, TableShape } from '../../dialects/modelling/modelling-dialect.js';
import { textType } from '../../dialects/modelling/types.js';
import {
  fieldNamed,
  type ModelPlan,
  type PlannedColumn,
  type Reading,
  rejectsTableName,
  valueColumn,
} from '../plan/model-plan.js';
import { digestOf, markedComment } from '../plan/table-state.js';
import { calendarTime, ruledValue, timesCleanedValue } from './column-rules.js';
import { storedType } from './convert.js';
import { aliased, type CommonTable, parenthesised, select, withClause } from './layout.js';
import { linkSql, type Parent } from './links.js';
import {
  businessKeyHash,
  carriedColumn,
  type LoadRange,
  loadTime,
  partText,
  selectRows,
  surrogateKey,
  timeColumn,
} from './rows.js';
import { dateKey, timeKey } from './times.js';

export interface ModelInputs {
  /** By default the plan's source. */
  readonly reading?: Reading;
  readonly range?: LoadRange;
  /** Undefined for a parent that is neither built nor loaded. */
  parentOf(model: string): Parent | undefined;
  /** The built table, from which new rows take the columns that the source has lost. */
  readonly built?: Reading;
}

const rows = 'keyprobe_rows';

function rowsTable(plan: ModelPlan, reading: Reading, range: LoadRange): CommonTable {
  const timed = [plan.history, plan.loadDate, ...plan.links.map(({ asOf }) => asOf)];
  const formatted = plan.fields.filter(({ rule }) => rule.format !== undefined);
  return [rows, selectRows(plan, reading, range, [...timed.filter((field) => field !== undefined), ...formatted])];
}

/** The rows, numbered within each key and load date by the spec's `dedupe`. */
function rankedRows(plan: ModelPlan, orderBy: readonly string[]): string {
  const { dialect, history, loadDate } = plan;
  const identity = [
    ...plan.businessKey.map((field) => partText(plan, plan.source, field)),
    ...(history ? [timeColumn(plan, history)] : []),
    ...(loadDate && loadDate !== history ? [loadTime(plan, loadDate)] : []),
  ];
  // Engines put NULL at different ends, and break ties by chance: each run and each engine must keep the same row.
  const asked = orderBy.map((term) =>
    /\bnulls\s+(first|last)\s*$|--/i.test(term) ? `${term}\n` : `${term} nulls last`,
  );
  const ties = plan.fields
    .filter((field) => field !== history && !plan.businessKey.includes(field))
    .filter(({ type }) => type.kind !== 'nested' && type.kind !== 'other')
    .map(({ name }) => `${dialect.name(name)} nulls last`);
  const window = `partition by ${identity.join(', ')}\norder by ${[...asked, ...ties].join(', ')}`;
  const ranked = select([`${rows}.*`, `row_number() over ${parenthesised(window)} as keyprobe_rank`], `from ${rows}`);
  return `${parenthesised(ranked)} keyprobe_ranked`;
}

function computed(plan: ModelPlan, reading: Reading, column: PlannedColumn): string {
  if (column.kind === 'surrogate-key') return surrogateKey(plan, reading);
  if (column.kind === 'business-key') return businessKeyHash(plan, reading);
  if (column.kind === 'snapshot-date' && plan.history) return plan.dialect.name(plan.history.name);
  if (!('source' in column)) return `cast(null as ${column.type.sql})`;
  const field = fieldNamed(plan.fields, column.source);
  if (column.kind === 'original') return plan.dialect.name(field.name);
  if (column.kind === 'value') return ruledValue(plan, field);
  if (column.kind !== 'date-key') return timeKey(calendarTime(plan, field));
  // Making a timestamp of a date takes longer than taking it apart.
  const isPlainDate = field.type.kind === 'date' && !timesCleanedValue(field);
  return dateKey(isPlainDate ? plan.dialect.name(field.name) : calendarTime(plan, field));
}

/** A model's rows in this load, in the order of its columns. One version in two load dates is still there twice. */
export function selectModel(plan: ModelPlan, inputs: ModelInputs): Query {
  const { dialect } = plan;
  const { reading = plan.source, range = {}, built } = inputs;
  const tables = [rowsTable(plan, reading, range)];
  const values = new Map([...reading.carried.keys()].map((name) => [name, carriedColumn(plan, name)]));
  const operands: string[] = [];
  const joins: string[] = [];
  for (const link of plan.links.filter(({ column }) => !values.has(column))) {
    const sql = linkSql(plan, link, inputs.parentOf(link.parent), { reading, rows, range });
    tables.push(...sql.tables);
    operands.push(...(sql.operands ?? []));
    joins.push(sql.join);
    values.set(link.column, sql.key);
  }
  const retired = plan.columns.filter(({ kind, name }) => kind === 'retired' && !values.has(name));
  if (built && retired.length > 0) {
    const terms = [plan.key, ...retired.map(({ name }) => name)].map(
      (name) => `${built.carried.get(name)} as ${carriedColumn(plan, name)}`,
    );
    const earlier = parenthesised(select(terms, `from ${built.relation}`));
    joins.push(
      `left join ${earlier} keyprobe_earlier on ${carriedColumn(plan, plan.key)} = ${surrogateKey(plan, reading)}`,
    );
    for (const { name } of retired) values.set(name, carriedColumn(plan, name));
  }
  const orderBy = reading.kind === 'built' ? undefined : plan.model.dedupe?.orderBy;
  const terms = plan.columns.map((column) =>
    aliased(values.get(column.name) ?? computed(plan, reading, column), dialect.name(column.name)),
  );
  const chosen = `from ${orderBy ? rankedRows(plan, orderBy) : rows}`;
  const from =
    operands.length > 0 ? `from ${parenthesised(select(['*', ...operands], chosen))} keyprobe_linking` : chosen;
  return { with: withClause(tables), select: select(terms, from, ...joins, orderBy && 'where keyprobe_rank = 1') };
}

/** The table of the rows that `dedupe` drops: their surrogate key, and the values that the source has. */
export function rejectsShape(plan: ModelPlan): TableShape {
  const { name } = plan.model;
  const columns = [
    { name: plan.key, type: storedType(plan.dialect, textType), comment: `The row of ${name} that was kept instead.` },
    ...plan.fields.map((field) => ({ name: valueColumn(field), type: field.type })),
  ];
  const comment = markedComment(`The rows that dedupe left out of ${name}.`, { digest: digestOf(name) });
  return { name: rejectsTableName(name), comment, columns };
}

export function selectRejects(plan: ModelPlan, orderBy: readonly string[], range: LoadRange): Query {
  const values = [surrogateKey(plan, plan.source), ...plan.fields.map(({ name }) => plan.dialect.name(name))];
  const terms = rejectsShape(plan).columns.map(({ name }, i) => aliased(values[i] ?? '', plan.dialect.name(name)));
  return {
    with: withClause([rowsTable(plan, plan.source, range)]),
    select: select(terms, `from ${rankedRows(plan, orderBy)}`, 'where keyprobe_rank > 1'),
  };
}

/** How many rows of a built table have a key that the plan would not give them. */
export function countChangedKeys(plan: ModelPlan, built: Reading): Query {
  const changed = `where ${carriedColumn(plan, plan.key)} <> ${surrogateKey(plan, built)}`;
  return { with: withClause([rowsTable(plan, built, {})]), select: select(['count(*)'], `from ${rows}`, changed) };
}
