import type { Table } from '../connectors/connection.js';
import { type ColumnType, parseColumnType } from '../dialects/column-type.js';
import { KeyprobeError, RunStopped } from '../errors.js';
import type { Model } from '../spec/spec-schema.js';
import type { ModelPlan } from './plan/model-plan.js';
import type { Session } from './session.js';
import { select, userSql } from './sql/layout.js';

/** `source` is a table's name or an absolute path. */
export async function describeSource(session: Session, model: Model, source: string): Promise<Table> {
  const { connection, run } = session;
  const [found, ...others] = await connection.locate([source], run);
  if (!found || others.length > 0) {
    throw new KeyprobeError(
      `The source of ${model.name}, ${model.source}, stands for several tables. Name one, or read a folder as one table with "folder/**".`,
    );
  }
  const { sheet, encoding } = model;
  return connection.describe({ ...found, ...(sheet && { sheet }), ...(encoding && { encoding }) }, run);
}

/** The type of each cleaning rule's result, by source column. */
export async function askExpressionTypes(session: Session, plan: ModelPlan): Promise<Map<string, ColumnType>> {
  const cleaned = plan.fields.flatMap(({ name, rule }) => (rule.expression ? [{ name, sql: rule.expression }] : []));
  if (cleaned.length === 0) return new Map();
  const nulls = plan.fields.map(({ name, type }) => `cast(null as ${type.sql}) as ${plan.dialect.name(name)}`);
  const terms = cleaned.map(({ sql }) => `typeof${userSql(sql)}`);
  try {
    const [types = []] = await session.run(select(terms, `from (select ${nulls.join(', ')}) keyprobe_typed`));
    const typed = cleaned.map(({ name }, index) => [name, parseColumnType(types[index] ?? '')] as const);
    return new Map(typed.filter(([, { sql }]) => !/^"?(null|unknown|void)"?$/i.test(sql)));
  } catch (error) {
    // Hive has typeof only from version 4. There, a faulty expression fails in the load instead.
    if (error instanceof RunStopped || !(error instanceof KeyprobeError)) throw error;
    if (plan.dialect.engine === 'hive') return new Map();
    throw new KeyprobeError(
      `An expression of ${plan.model.name} is not valid SQL here. Fix it in the spec. ${error.message}`,
    );
  }
}
