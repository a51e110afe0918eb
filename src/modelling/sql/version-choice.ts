import type { ModellingDialect } from '../../dialects/modelling/modelling-dialect.js';
import { type CommonTable, comment, parenthesised, select, unionAll } from './layout.js';
import { dayOf, toTimestamp } from './times.js';

// A range join would pair each fact with each version of its entity before it filters. Instead the distinct questions
// (entity, time) are sorted in among the versions, where a running maximum answers them all in one pass.

export interface Choice {
  /** Of the table that is made. `<name>_versions` must exist, and for `late` have each version once. */
  readonly name: string;
  /** Distinct rows of the entity's parts, `keyprobe_as_of` and, unless loading is ignored, `keyprobe_day`. */
  readonly questions: string;
  readonly parts: number;
  /** `on-time`: each version is loaded on its own day. `late`: it may be loaded on any. */
  readonly loading: 'ignored' | 'on-time' | 'late';
}

const running = 'rows between unbounded preceding and current row';

function onEntity(parts: readonly string[], left: string, right: string): string {
  return parts.map((part) => `${left}.${part} = ${right}.${part}`).join(' and ');
}

function byTime(dialect: ModellingDialect, { name, questions, loading }: Choice, parts: readonly string[]): string {
  const none = toTimestamp(dialect, 'null');
  const hasDay = loading === 'on-time';
  const asked = ['keyprobe_as_of', ...(hasDay ? ['keyprobe_day'] : [])];
  const moment = hasDay ? `least(${asked.join(', ')})` : asked.join();
  const unasked = asked.map((column) => `${none} as ${column}`);
  const events = unionAll([
    select([...parts, ...unasked, 'keyprobe_time as moment', 'keyprobe_time', 'keyprobe_key'], `from ${name}_versions`),
    select(
      [
        ...parts,
        ...asked,
        `${moment} as moment`,
        `${none} as keyprobe_time`,
        `${dialect.text('null')} as keyprobe_key`,
      ],
      `from ${parenthesised(questions)} questions`,
    ),
  ]);
  const sorted = `partition by ${parts.join(', ')} order by moment, keyprobe_time nulls last`;
  const whole = `over (${sorted} rows between unbounded preceding and unbounded following)`;
  const answers = select(
    [
      ...parts,
      ...asked,
      `${dialect.newestValue('keyprobe_key', 'keyprobe_time')} over (${sorted} ${running}) as newest`,
      `${dialect.oldestValue('keyprobe_key', 'keyprobe_time')} ${whole} as oldest`,
      ...(hasDay ? [`min(keyprobe_time) ${whole} as oldest_time`] : []),
    ],
    `from ${parenthesised(events)} events`,
  );
  const fallback = hasDay ? 'case when oldest_time <= keyprobe_day then oldest end' : 'oldest';
  return select(
    [...parts, ...asked, `coalesce(newest, ${fallback}) as keyprobe_key`],
    `from ${parenthesised(answers)} answers`,
    'where keyprobe_as_of is not null',
  );
}

/**
 * Versions that no newer one overtook are in the same order by time as by load date, so two running maximums find the
 * newest that meets both limits. Only the few that were overtaken are joined by range.
 */
function byTimeAndLoad(dialect: ModellingDialect, { name, questions }: Choice, parts: readonly string[]): string {
  const none = toTimestamp(dialect, 'null');
  const entity = `partition by ${parts.join(', ')}`;
  const day = toTimestamp(dialect, dayOf('keyprobe_loaded'));
  const versions = parenthesised(
    select(
      [
        ...parts,
        'keyprobe_time',
        `${day} as loaded`,
        `min(${day}) over (${entity} order by keyprobe_time desc ${running}) as first_load_since`,
      ],
      `from ${name}_versions`,
    ),
  );
  const inOrder = 'case when loaded = first_load_since then keyprobe_time end as in_order';
  const events = unionAll([
    select(
      [...parts, 'keyprobe_time as keyprobe_as_of', 'loaded as keyprobe_day', 'keyprobe_time', inOrder],
      `from ${versions} versions`,
    ),
    select(
      [...parts, 'keyprobe_as_of', 'keyprobe_day', `${none} as keyprobe_time`, `${none} as in_order`],
      `from ${parenthesised(questions)} questions`,
    ),
  ]);
  const over = (order: string): string => `over (${entity} order by ${order}, keyprobe_time nulls last ${running})`;
  const asked = [...parts, 'keyprobe_as_of', 'keyprobe_day'];
  const answers = select(
    [
      ...asked,
      'keyprobe_time',
      `max(in_order) ${over('keyprobe_as_of')} as by_time`,
      `max(in_order) ${over('keyprobe_day')} as by_load`,
      `min(keyprobe_time) ${over('keyprobe_day')} as oldest`,
    ],
    `from ${parenthesised(events)} events`,
  );
  const overtaken = select(
    [...parts, 'keyprobe_time', 'loaded'],
    `from ${versions} versions`,
    'where loaded > first_load_since',
  );
  const candidates = select(
    [
      ...asked.map((column) => `a.${column}`),
      'max(case when a.by_time <= a.by_load then a.by_time when a.by_time > a.by_load then a.by_load end) as regular',
      'max(case when o.keyprobe_time <= a.keyprobe_as_of and o.loaded <= a.keyprobe_day then o.keyprobe_time end) as late',
      'max(a.oldest) as oldest',
    ],
    `from ${parenthesised(answers)} a`,
    `left join ${parenthesised(overtaken)} o on ${onEntity(parts, 'o', 'a')}`,
    'where a.keyprobe_time is null',
    `group by ${asked.map((column) => `a.${column}`).join(', ')}`,
  );
  const chosen = 'case when c.late > c.regular then c.late else coalesce(c.regular, c.late, c.oldest) end';
  return select(
    [...asked.map((column) => `c.${column}`), 'v.keyprobe_key'],
    `from ${parenthesised(candidates)} c`,
    `join ${name}_versions v on ${onEntity(parts, 'v', 'c')}\n  and v.keyprobe_time = ${chosen}`,
  );
}

/** Gives each question the key of the newest version at or before its time, else of the first. */
export function chooseVersions(dialect: ModellingDialect, choice: Choice): CommonTable {
  const parts = Array.from({ length: choice.parts }, (_, index) => `keyprobe_part_${index + 1}`);
  const answers = (choice.loading === 'late' ? byTimeAndLoad : byTime)(dialect, choice, parts);
  return [choice.name, `${comment('The newest version at or before each time, else the first.')}\n${answers}`];
}
