import type { Reading, TablePlan } from '../plan/model-plan.js';
import type { ColumnChange, StoredTable } from '../plan/stored-table.js';
import type { Site } from '../session.js';
import { inputScan, stageScans, valueScan } from '../sql/checks.js';
import { historyScans, needsRewrite, repeatScans, strandedScans } from '../sql/history-checks.js';
import type { Parent } from '../sql/links.js';
import { countNewAndChanged, newRows, nextRows, type Tables } from '../sql/load-rows.js';
import {
  dropTable,
  fillTable,
  keepRejects,
  publishByRenaming,
  publishLoad,
  type Step,
  scratchName,
  swapIn,
} from '../sql/publish.js';
import type { LoadRange } from '../sql/rows.js';
import { rejectsShape, selectModel, selectRejects } from '../sql/select-model.js';
import type { BuildFault } from './build-report.js';
import { passesPartitionLimit, runSteps } from './run-steps.js';
import { countOf, type Finding, faultsIn, runScans } from './validate.js';

/** One model's part in a build. */
export interface Load {
  readonly plan: TablePlan;
  /** Whether its table is there, if only to be dropped. */
  readonly exists: boolean;
  /** The built rows that are to be kept. */
  readonly built?: Reading;
  /** Present where the built table has other columns or rules than the plan. */
  readonly changes?: readonly ColumnChange[];
  readonly rejects?: { readonly table: StoredTable; readonly keep: boolean };
  readonly viewDigest?: string;
  /** Ends the names of its scratch tables, so that no statement of a killed build can still write to them. */
  readonly run: string;
}

export interface StagedLoad extends Load {
  readonly findings: readonly Finding[];
  readonly faults: readonly BuildFault[];
}

export function stageName({ plan, run }: Load, table = plan.model.name): string {
  return scratchName(table, `stage_${run}`);
}

/** The table that has the built rows in the plan's columns. */
function keptName(load: Load): string | undefined {
  const { name } = load.plan.model;
  return load.built && (load.changes ? scratchName(name, `kept_${load.run}`) : name);
}

function tablesOf(load: Load): Tables {
  const { dialect } = load.plan;
  const kept = keptName(load);
  return { stage: dialect.relation(stageName(load)), built: kept && dialect.relation(kept) };
}

/** Writes a model's rows to scratch tables and validates them. No built table is touched. */
export async function stageLoad(
  site: Site,
  load: Load,
  range: LoadRange,
  parentOf: (model: string) => Parent | undefined,
): Promise<StagedLoad> {
  const { plan, built } = load;
  const { dialect, shape, model } = plan;
  const tables = tablesOf(load);
  const faults: BuildFault[] = [];
  const kept = keptName(load);
  if (built && load.changes && kept) {
    await runSteps(site, fillTable(dialect, kept, shape, selectModel(plan, { reading: built, range, parentOf })));
    const values = valueScan(plan, dialect.relation(kept));
    const times = { ...values, checks: values.checks.filter(({ kind }) => kind === 'bad-time') };
    faults.push(...faultsIn(plan, await runScans(site, [times, inputScan(plan, built, {})]), 'stored row'));
  }
  await runSteps(site, fillTable(dialect, stageName(load), shape, selectModel(plan, { range, parentOf, built })));
  const rejects = model.dedupe && stageName(load, rejectsShape(plan).name);
  if (model.dedupe && rejects) {
    await runSteps(
      site,
      fillTable(dialect, rejects, rejectsShape(plan), selectRejects(plan, model.dedupe.orderBy, range)),
    );
  }
  const [vanished, stranded] = strandedScans(plan, tables, range) ?? [];
  const findings = await runScans(site, [
    ...stageScans(plan, tables.stage, range, rejects && dialect.relation(rejects)),
    ...historyScans(plan, tables),
    ...(vanished ? [vanished] : []),
  ]);
  if (stranded && countOf(findings, 'vanished') > 0) findings.push(...(await runScans(site, [stranded])));
  if (countOf(findings, 'repeated') > 0 && faultsIn(plan, findings).length === 0) {
    const compared = plan.fields.filter(({ name }) => !built || built.inputs.has(name));
    findings.push(...(await runScans(site, repeatScans(plan, tables, compared))));
  }
  return { ...load, findings, faults: [...faults, ...faultsIn(plan, findings)] };
}

function publishRejects(load: Load): Step[] {
  const { plan, rejects } = load;
  if (!plan.model.dedupe) return [];
  const shape = rejectsShape(plan);
  const names = { stage: stageName(load), rejectsStage: stageName(load, shape.name) };
  return [
    ...(rejects?.keep ? [keepRejects(plan, shape, names, rejects.table.columns)] : []),
    ...swapIn(plan.dialect, names.rejectsStage, shape.name, rejects !== undefined),
  ];
}

/** A shorter way to publish an unpartitioned load, where its rows allow one. */
async function cheaperPublishing(site: Site, load: StagedLoad): Promise<Step[] | undefined> {
  const { plan, findings } = load;
  const { dialect, model, shape } = plan;
  const [stage, built] = [dialect.relation(stageName(load)), dialect.relation(model.name)];
  if (dialect.publishing === 'transaction') {
    // Moving the few kept rows beats moving the load, but a table that is replaced loses the user's indexes.
    const indexes = `select count(*) from duckdb_indexes() where lower(table_name) = lower(${dialect.string(model.name)})`;
    const [[rows, indexCount] = []] = await site.run(`select count(*), (${indexes}) from ${built}`);
    const outweighsTable = Number(indexCount) === 0 && countOf(findings, 'rows') * 2 >= Number(rows);
    return outweighsTable ? publishByRenaming(plan, stageName(load), model.name) : undefined;
  }
  // Most loads only add versions, and then the history need not be written again.
  const [[added, changed] = []] = await site.run(countNewAndChanged(plan, stage, built));
  if (Number(changed) > 0) return undefined;
  const append: Step = { mode: 'insert', relation: built, shape, query: { select: newRows(plan, stage, built) } };
  return [...(Number(added) > 0 ? [append] : []), dropTable(dialect, stageName(load))];
}

/** Writes the whole table anew, where no one statement can change it. */
function rewrite(load: StagedLoad, repeats: boolean): Step[] {
  const { plan, changes, exists } = load;
  const { dialect, shape, model } = plan;
  const [next, kept] = [scratchName(model.name, `next_${load.run}`), keptName(load)];
  return [
    ...fillTable(dialect, next, shape, nextRows(plan, tablesOf(load), repeats)),
    ...[stageName(load), ...(changes && kept ? [kept] : [])].map((table) => dropTable(dialect, table)),
    ...swapIn(dialect, next, model.name, exists),
  ];
}

async function publishRows(site: Site, load: StagedLoad, repeats: boolean): Promise<Step[]> {
  const { plan, findings, changes, exists } = load;
  const { dialect, model } = plan;
  const [stage, kept] = [stageName(load), keptName(load)];
  const leavesDates = findings.some(({ check, count }) => count > 0 && needsRewrite(plan, check.kind));
  if (leavesDates || (repeats && (kept === undefined || changes))) return rewrite(load, repeats);
  if (kept === undefined) return swapIn(dialect, stage, model.name, exists);
  const isEmpty = countOf(findings, 'rows') === 0;
  const shortcut = isEmpty || changes || plan.loadDate ? undefined : await cheaperPublishing(site, load);
  return [
    ...(isEmpty ? [dropTable(dialect, stage)] : (shortcut ?? publishLoad(plan, stage, kept, repeats))),
    ...(changes ? swapIn(dialect, kept, model.name, true) : []),
  ];
}

export async function publishStaged(site: Site, load: StagedLoad): Promise<void> {
  const repeats = countOf(load.findings, 'repeated') > 0;
  await runSteps(site, publishRejects(load));
  try {
    await runSteps(site, await publishRows(site, load, repeats));
  } catch (error) {
    // A MERGE cannot be split by partition, as an INSERT can.
    if (site.dialect.publishing !== 'merge' || !passesPartitionLimit(site, error)) throw error;
    await runSteps(site, rewrite(load, repeats));
  }
}
