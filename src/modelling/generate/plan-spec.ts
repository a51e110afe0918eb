import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { connect } from '../../connectors/connect.js';
import type { ConnectOptions } from '../../connectors/connection.js';
import { stemOf } from '../../connectors/duckdb/files/file-format.js';
import { looksLikePath, rootOf } from '../../connectors/duckdb/files/locate-files.js';
import { splitQualifiedName } from '../../connectors/remote/locate.js';
import { parseColumnType } from '../../dialects/column-type.js';
import { modellingDialects } from '../../dialects/modelling/index.js';
import type { Destination, ModellingDialect } from '../../dialects/modelling/modelling-dialect.js';
import { KeyprobeError } from '../../errors.js';
import type { Engine } from '../../result/report.js';
import type { Model, Spec } from '../../spec/spec-schema.js';
import { findTrinoCatalog } from '../destination.js';
import { findNamed, type ModelPlan, type TablePlan } from '../plan/model-plan.js';
import { planModel, type Source, type SourceColumn } from '../plan/plan-model.js';
import { renameColumns } from '../plan/resolve-names.js';
import { parentKey, withShape } from '../plan/table-state.js';
import { selectModels } from '../select-models.js';
import type { Session } from '../session.js';
import { askExpressionTypes, describeSource } from '../sources.js';

export interface PlanOptions extends Omit<ConnectOptions, 'writable'> {
  readonly engine: Engine;
  readonly destination: Destination;
}

export interface SpecPlan {
  readonly dialect: ModellingDialect;
  /** Parents first. */
  readonly plans: readonly TablePlan[];
  readonly notes: readonly string[];
}

interface Lookups {
  readonly dialect: ModellingDialect;
  readonly folder: string;
  /** The session of `--db`. */
  readonly database?: Session;
  files(): Promise<Session>;
}

/** The source's columns as the spec lists them, or else the name of one whose type it does not give. */
function declaredColumns(model: Model): SourceColumn[] | string {
  const columns = [...model.columns].flatMap(([name, { type }]) => (type ? { name, type: parseColumnType(type) } : []));
  const used: string[] = [];
  renameColumns(model, (name) => {
    used.push(name);
    return name;
  });
  return used.find((name) => !findNamed(columns, name)) ?? columns;
}

async function fileSource(model: Model, path: string, { dialect, files }: Lookups): Promise<Source> {
  if (dialect.engine !== 'duckdb') {
    const declared = declaredColumns(model);
    const columns =
      typeof declared === 'string' ? (await describeSource(await files(), model, path)).columns : declared;
    return { relation: dialect.name(stemOf(rootOf(path))), isTextFile: false, columns };
  }
  const { portableRelation, writtenRelation, columns } = await describeSource(await files(), model, path);
  if (portableRelation)
    return { relation: writtenRelation ?? portableRelation, isTextFile: Boolean(writtenRelation), columns };
  throw new KeyprobeError(
    `Plain SQL cannot read ${model.source}, which keyprobe has to convert first. Use keyprobe build, or save it as a regular CSV file in UTF-8.`,
  );
}

async function tableSource(model: Model, { dialect, database }: Lookups): Promise<Source> {
  const named = splitQualifiedName(model.source)
    .map((part) => dialect.name(part))
    .join('.');
  if (database) {
    const { relation, columns, partitionColumns, comment } = await describeSource(database, model, model.source);
    const isSameEngine = database.connection.dialect.engine === dialect.engine;
    return { relation: isSameEngine ? relation : named, isTextFile: false, columns, partitionColumns, comment };
  }
  const columns = declaredColumns(model);
  if (typeof columns !== 'string') return { relation: named, isTextFile: false, columns };
  throw new KeyprobeError(
    `${model.name} gives no type for "${columns}", and its source ${model.source} is not a file. Give --db so that the types can be read, or list every column with its "type", as keyprobe spec does.`,
  );
}

async function planOne(model: Model, lookups: Lookups, notes: string[]): Promise<ModelPlan> {
  const { dialect, database } = lookups;
  const path = resolve(lookups.folder, model.source);
  const isFile = looksLikePath(model.source) || (!database && existsSync(path));
  const source = await (isFile ? fileSource(model, path, lookups) : tableSource(model, lookups));
  if (isFile && dialect.engine !== 'duckdb') {
    notes.push(`${model.name}: the SQL reads the table ${source.relation} in place of the file ${model.source}.`);
  }
  const plan = planModel(dialect, model, source, dialect.today);
  if (!plan.fields.some(({ rule }) => rule.expression)) return plan;
  const isThisEngine = database?.connection.dialect.engine === dialect.engine;
  const engine = isThisEngine ? database : dialect.engine === 'duckdb' ? await lookups.files() : undefined;
  return engine
    ? planModel(dialect, model, source, dialect.today, { expressionTypes: await askExpressionTypes(engine, plan) })
    : plan;
}

/** Plans every model for SQL that is run later. It connects only to read files, or to `db` where that is given. */
export async function planSpec(spec: Spec, folder: string, options: PlanOptions): Promise<SpecPlan> {
  const models = selectModels(spec);
  const opened: Session[] = [];
  const open = async (db: string | undefined): Promise<Session> => {
    const connection = await connect({ ...options, db });
    const session: Session = { connection, run: async (sql) => (await connection.query(sql, options.signal)).rows };
    opened.push(session);
    return session;
  };
  try {
    const database = options.db === undefined ? undefined : await open(options.db);
    const isTrino = options.engine === 'trino' && database?.connection.dialect.engine === 'trino';
    const destination = isTrino ? await findTrinoCatalog(database, options.destination, models) : options.destination;
    const dialect = modellingDialects[options.engine]({ ...destination, storage: spec.storage });
    let files: Promise<Session> | undefined;
    const lookups: Lookups = { dialect, folder, database, files: () => (files ??= open(undefined)) };
    const notes: string[] = [];
    const plans: ModelPlan[] = [];
    for (const model of models) plans.push(await planOne(model, lookups, notes));
    const parents = new Map(plans.map((plan) => [plan.model.name, parentKey(plan)]));
    return { dialect, plans: plans.map((plan) => withShape(plan, parents)), notes };
  } finally {
    await Promise.all(opened.map(({ connection }) => connection.close()));
  }
}
