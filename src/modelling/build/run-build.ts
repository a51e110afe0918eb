import { KeyprobeError, RunStopped } from '../../errors.js';
import { calendarTables } from '../../spec/output-columns.js';
import type { Calendar } from '../calendar/index.js';
import { rejectsTableName } from '../plan/model-plan.js';
import type { Site } from '../session.js';
import { latestView } from '../sql/latest-view.js';
import { unionAll } from '../sql/layout.js';
import type { Parent } from '../sql/links.js';
import { type LoadRange, readBuilt } from '../sql/rows.js';
import type { BuildReport } from './build-report.js';
import { createSchema, findState, takeInventory } from './inventory.js';
import { publishStaged, type StagedLoad, stageLoad, stageName } from './load.js';
import { reportModel, warningsOf } from './model-report.js';
import { type BuildPlan, type BuildRequest, planBuild } from './plan-build.js';
import { publishCalendar } from './publish-calendar.js';
import { runSteps } from './run-steps.js';
import { countOf } from './validate.js';

export type BuildOutcome = Pick<BuildReport, 'status' | 'models' | 'warnings'>;

/** The tables that a build may write. */
export function tablesOf({ selected }: Pick<BuildRequest, 'selected'>): string[] {
  return [...selected.flatMap(({ name }) => [name, rejectsTableName(name)]), ...calendarTables];
}

async function naming<Result>(activity: string, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof RunStopped || !(error instanceof KeyprobeError)) throw error;
    throw new KeyprobeError(`${activity}: ${error.message}`);
  }
}

async function stageAll(
  site: Site,
  { loads, otherParents }: BuildPlan,
  range: LoadRange,
  request: BuildRequest,
): Promise<StagedLoad[]> {
  const staged: StagedLoad[] = [];
  const parentOf = (name: string): Parent | undefined => {
    const load = loads.find(({ plan }) => plan.model.name === name);
    if (!load) return otherParents.get(name);
    const { plan, built } = load;
    const done = staged.find((other) => other.plan === plan);
    const loaded = done ? readBuilt(plan, site.dialect.relation(stageName(load))) : plan.source;
    return { plan, loaded, built, validated: done?.faults.length === 0 };
  };
  for (const load of loads) {
    const { name } = load.plan.model;
    request.onActivity(`loading and validating ${name}`);
    staged.push(await naming(`Cannot load ${name}, and nothing was published`, stageLoad(site, load, range, parentOf)));
  }
  return staged;
}

async function publish(site: Site, load: StagedLoad): Promise<void> {
  await publishStaged(site, load);
  const view = latestView(load.plan);
  if (view && view.digest !== load.viewDigest) await runSteps(site, view.statements);
}

/** The rows of each table, which only those that had earlier rows are asked for. */
async function countRows({ dialect, run }: Site, loads: readonly StagedLoad[]): Promise<number[]> {
  const counts = loads.map(({ findings }) => countOf(findings, 'rows') - countOf(findings, 'repeated'));
  const selects = loads.flatMap(({ plan, built }, index) =>
    built ? `select ${index} as model, count(*) as row_count from ${dialect.relation(plan.model.name)}` : [],
  );
  for (const [index, count] of selects.length > 0 ? await run(unionAll(selects)) : [])
    counts[Number(index)] = Number(count);
  return counts;
}

/** Validates every selected model, then publishes them all or none. The caller clears up after a failure. */
export async function runBuild(
  site: Site,
  request: BuildRequest,
  range: LoadRange,
  calendar: Calendar,
): Promise<BuildOutcome> {
  const inventory = await takeInventory(site, tablesOf(request));
  const plan = await planBuild(site, inventory, request);
  const dateState = await findState(site, inventory, 'dim_date');
  const timeState = await findState(site, inventory, 'dim_time');

  const inTransaction = site.dialect.publishing === 'transaction';
  if (inTransaction) await site.run('begin');
  if (!inventory.hasSchema) await createSchema(site);
  const staged = await stageAll(site, plan, range, request);
  const warnings = [...plan.warnings, ...calendar.notes];
  if (staged.some(({ faults }) => faults.length > 0)) {
    return { status: 'failed', models: staged.map((load) => reportModel(load)), warnings };
  }

  for (const load of staged) {
    const { name } = load.plan.model;
    request.onActivity(`publishing ${name}`);
    await naming(
      `Cannot publish ${name}. No history is lost, and another run completes the build`,
      publish(site, load),
    );
  }
  request.onActivity('publishing dim_date and dim_time');
  await publishCalendar(site, { calendar, dateState, timeState, run: request.run }, staged, range);
  const rows = await countRows(site, staged);
  if (inTransaction) await site.run('commit');
  const models = staged.map((load, index) => reportModel(load, rows[index]));
  return { status: 'built', models, warnings: [...warnings, ...staged.flatMap(warningsOf)] };
}
