import { latestViewName, type ModelPlan } from '../plan/model-plan.js';
import { digestOf, markedComment } from '../plan/table-state.js';
import { parenthesised, select } from './layout.js';
import { fieldTime, storedValue } from './rows.js';

/** Each entity's newest version. For a snapshot that is the newest load, which no longer has deleted entities. */
export function selectLatest(plan: ModelPlan, table: string): string | undefined {
  const { dialect, history } = plan;
  if (!history) return undefined;
  const columns = plan.columns.map(({ name }) => `t.${dialect.name(name)}`);
  const stored = storedValue(plan, history, 't');
  const time = fieldTime(plan, history, stored);
  if (plan.model.history?.kind === 'snapshot') {
    const loads = parenthesised(select([`distinct ${stored.sql}`], `from ${table} t`));
    const ranked = select(
      [`${stored.sql} as keyprobe_load`, `rank() over (order by ${time} desc) as keyprobe_age`],
      `from ${loads} t`,
    );
    return select(
      columns,
      `from ${table} t`,
      `join ${parenthesised(ranked)} n on n.keyprobe_load = ${stored.sql}`,
      'where n.keyprobe_age = 1',
    );
  }
  const entity = plan.businessKey.map((field) => storedValue(plan, field, 't').sql).join(', ');
  const age = `row_number() over (partition by ${entity} order by ${time} desc) as keyprobe_age`;
  return select(
    columns,
    `from ${parenthesised(select([...columns, age], `from ${table} t`))} t`,
    'where keyprobe_age = 1',
  );
}

export interface LatestView {
  readonly name: string;
  readonly digest: string;
  readonly statements: readonly string[];
}

export function latestView(plan: ModelPlan): LatestView | undefined {
  const { dialect, model } = plan;
  const query = selectLatest(plan, dialect.relationInView(model.name));
  if (query === undefined) return undefined;
  const name = latestViewName(model.name);
  const digest = digestOf([query, plan.columns.map(({ type }) => type.sql)]);
  const comment = markedComment(`The latest version of each row of ${model.name}.`, { digest });
  return { name, digest, statements: dialect.createView(dialect.relation(name), comment, query) };
}
