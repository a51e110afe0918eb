import { commonType, hasNanoseconds, isExactNumber, isTime, textType } from '../../dialects/modelling/types.js';
import { type Field, type Link, type ModelPlan, mayRepeat, type Reading } from '../plan/model-plan.js';
import { convert, storedType } from './convert.js';
import { keyText, withoutTrailingZeros } from './key-text.js';
import { type CommonTable, comment, parenthesised, select, unionAll, where } from './layout.js';
import {
  carriedColumn,
  fieldTime,
  fieldValue,
  type LoadRange,
  partText,
  selectRows,
  surrogateKey,
  timeColumn,
} from './rows.js';
import { dayOf, meansDays, toTimestamp } from './times.js';
import { chooseVersions } from './version-choice.js';

/** Where a parent's versions are. */
export interface Parent {
  readonly plan: ModelPlan;
  /** Its rows in this load: its stage or, where that is not there yet, its source. */
  readonly loaded?: Reading;
  /** Whether `loaded` is known to have no repeated key. */
  readonly validated?: boolean;
  readonly built?: Reading;
}

export interface LinkSql {
  readonly tables: readonly CommonTable[];
  /** Terms that the child's rows must be given before the join. */
  readonly operands?: readonly string[];
  /** Joins onto the child's rows. It gives each at most one match. */
  readonly join: string;
  readonly key: string;
}

/** A child's column and its parent's in forms that are equal where they name the same entity. */
function matchable(child: ModelPlan, reading: Reading, own: Field, parent: ModelPlan, other: Field): [string, string] {
  const { dialect } = child;
  const [left, right] = [fieldValue(child, own), fieldValue(parent, other)];
  if (isTime(right.type)) return [fieldTime(child, own), fieldTime(parent, other)];
  const common = commonType(left.type, right.type);
  const comparable = left.type.kind === right.type.kind || (isExactNumber(left.type) && isExactNumber(right.type));
  if (comparable && left.type.kind !== 'float' && (common.kind !== textType.kind || left.type.kind === 'text')) {
    const type = storedType(dialect, common);
    return [convert(dialect, left, type).sql, convert(dialect, right, type).sql];
  }
  // An engine would compare these as floats, or not at all.
  if (right.type.kind === 'text') return [partText(child, reading, own), right.sql];
  const text = keyText(dialect, left);
  const isFraction = left.type.kind === 'text' && right.type.kind === 'decimal';
  return [isFraction ? withoutTrailingZeros(dialect, text) : text, keyText(dialect, right)];
}

function startOfDay(plan: ModelPlan, time: string): string {
  return toTimestamp(plan.dialect, dayOf(time));
}

/** The versions that the parent will have after this load. Unless `once` is asked, one may be there twice. */
function selectVersions(parent: Parent, entity: readonly string[], range: LoadRange, once: boolean): string {
  const { plan, loaded, built } = parent;
  const { history, loadDate } = plan;
  const parts = entity.map((_, index) => `keyprobe_part_${index + 1}`);
  const identity = [...parts, ...(history ? ['keyprobe_time'] : [])];
  const columns = [...identity, ...(loadDate ? ['keyprobe_loaded'] : []), 'keyprobe_key'];
  const versionsIn = (reading: Reading): string => {
    const timed = [history, loadDate].filter((field) => field !== undefined);
    const rows = selectRows(plan, reading, reading.kind === 'built' ? {} : range, timed, [
      ...plan.businessKey,
      ...timed,
    ]);
    const load = loadDate && timeColumn(plan, loadDate);
    const values = [
      ...entity,
      ...(history ? [timeColumn(plan, history)] : []),
      ...(load ? [loadDate.type.kind === 'timestamp' ? startOfDay(plan, load) : load] : []),
      reading.kind === 'built' ? carriedColumn(plan, plan.key) : surrogateKey(plan, reading),
    ];
    const terms = values.map((value, index) => `${value} as ${columns[index]}`);
    return select(terms, `from ${parenthesised(rows)} keyprobe_rows`);
  };
  const selects = [loaded, built].filter((reading) => reading !== undefined).map(versionsIn);
  const [fresh = '', stored] = selects;
  if (loadDate && stored !== undefined) {
    const replaced = select(['distinct keyprobe_loaded'], `from ${parenthesised(fresh)} n`);
    selects[1] = select(
      columns.map((column) => `b.${column}`),
      `from ${parenthesised(stored)} b`,
      `left join ${parenthesised(replaced)} r on r.keyprobe_loaded = b.keyprobe_loaded`,
      'where r.keyprobe_loaded is null',
    );
  }
  const isDistinct = !loaded || (parent.validated && !mayRepeat(plan) && (loadDate || !built));
  if (isDistinct || !once) return unionAll(selects);
  return select(
    columns.map((column) => (identity.includes(column) ? column : `min(${column}) as ${column}`)),
    `from ${parenthesised(unionAll(selects))} keyprobe_copies`,
    `group by ${identity.join(', ')}`,
  );
}

/** The time at which a child's row chooses. With none, it is later than any version. */
function asOfTime(child: ModelPlan, link: Link, history: Field): string {
  const inNanoseconds =
    child.dialect.engine === 'duckdb' && [history, link.asOf].some((f) => f && hasNanoseconds(f.type));
  const never = toTimestamp(child.dialect, inNanoseconds ? "'2262-04-11'" : "'9999-12-31 23:59:59.999999'");
  if (!link.asOf) return never;
  const time = timeColumn(child, link.asOf);
  // All the rows of one day choose alike among daily versions, so there are far fewer choices to make.
  const dropsClock = meansDays(history.type, history.rule.format) && link.asOf.type.kind !== 'date';
  return `coalesce(${dropsClock ? startOfDay(child, time) : time}, ${never})`;
}

/** The SQL that gives the rows of `rows`, a result of `selectRows`, their parent's key. */
export function linkSql(
  child: ModelPlan,
  link: Link,
  parent: Parent | undefined,
  { reading, rows, range }: { readonly reading: Reading; readonly rows: string; readonly range: LoadRange },
): LinkSql {
  if (!parent) {
    return { tables: [], join: '', key: `cast(null as ${child.dialect.typeName(textType)})` };
  }
  const { history, loadDate, businessKey } = parent.plan;
  const pairs = link.fields.map((own, i) => matchable(child, reading, own, parent.plan, businessKey[i] ?? own));
  const name = `keyprobe_link_${child.links.indexOf(link) + 1}`;
  const day = loadDate && child.loadDate && startOfDay(child, timeColumn(child, child.loadDate));
  const isOnTime = history !== undefined && history === loadDate && meansDays(history.type, history.rule.format);
  const loading = day ? (isOnTime ? 'on-time' : 'late') : 'ignored';
  const entity = pairs.map(([own]) => own);
  const others = pairs.map(([, other]) => other);
  const versions = selectVersions(parent, others, range, !history || loading === 'late');
  const tables: CommonTable[] = [[`${name}_versions`, `${comment(`The versions of ${link.parent}.`)}\n${versions}`]];
  const matches = entity.map((own, index) => `${name}.keyprobe_part_${index + 1} = ${own}`);
  const key = `${name}.keyprobe_key`;
  if (!history) {
    const join = `left join ${name}_versions ${name} on ${matches.join(' and ')}`;
    const known = `${startOfDay(child, `${name}.keyprobe_loaded`)} <= ${day}`;
    return { tables, join, key: day ? `case when ${known} then ${key} end` : key };
  }
  const asOf = asOfTime(child, link, history);
  const questions = select(
    [
      ...entity.map((own, index) => `${index === 0 ? 'distinct ' : ''}${own} as keyprobe_part_${index + 1}`),
      `${asOf} as keyprobe_as_of`,
      ...(day ? [`${day} as keyprobe_day`] : []),
    ],
    `from ${rows}`,
    where(entity.map((own) => `${own} is not null`)),
  );
  tables.push(chooseVersions(child.dialect, { name, questions, parts: entity.length, loading }));
  // Spark's merge join computes its keys again for each comparison of its sort, so it is given columns.
  const operands = Object.entries({ as_of: asOf, ...(day && { day }) });
  matches.push(...operands.map(([suffix]) => `${name}.keyprobe_${suffix} = ${name}_${suffix}`));
  return {
    tables,
    operands: operands.map(([suffix, value]) => `${value} as ${name}_${suffix}`),
    join: `left join ${name}\n  on ${matches.join('\n  and ')}`,
    key,
  };
}
