import type { Table } from '../../connectors/connection.js';
import { KeyprobeError } from '../../errors.js';
import { sourcePath } from '../../spec/sources.js';
import type { Model, Spec } from '../../spec/spec-schema.js';
import { latestViewName, type ModelPlan, rejectsTableName } from '../plan/model-plan.js';
import { columnChanges, isUpToDate, readStored, type StoredTable } from '../plan/stored-table.js';
import { type ParentKeys, parentKey, stateOf, withShape } from '../plan/table-state.js';
import type { Site } from '../session.js';
import { describeSource } from '../sources.js';
import type { Parent } from '../sql/links.js';
import { findState, findStored, type Inventory } from './inventory.js';
import type { Load } from './load.js';
import { planAgainst, planBuiltParent, refuseKeyChange, refuseOtherDayOrder } from './prepare.js';

export interface BuildRequest {
  readonly spec: Spec;
  readonly folder: string;
  /** Parents first. */
  readonly selected: readonly Model[];
  readonly hasDatabase: boolean;
  readonly fullRefresh: boolean;
  /** SQL for today's date. */
  readonly buildDay: string;
  readonly run: string;
  onActivity(activity: string): void;
}

export interface BuildPlan {
  readonly loads: readonly Load[];
  /** The built parents that are not selected, by name. */
  readonly otherParents: ReadonlyMap<string, Parent>;
  readonly warnings: readonly string[];
}

async function findSource(site: Site, model: Model, request: BuildRequest): Promise<Table> {
  const path = sourcePath(model, request.folder, request.hasDatabase);
  if (path !== undefined && site.dialect.engine !== 'duckdb') {
    throw new KeyprobeError(
      `The source of ${model.name} is the file ${model.source}, which ${site.connection.label} cannot read. Load it there and name its table as the source, or build without --db into a .duckdb file.`,
    );
  }
  const table = await describeSource(site, model, path ?? model.source);
  const rounding = table.notes?.find((note) => note.includes('round timestamps'));
  if (rounding)
    throw new KeyprobeError(`${model.source}: ${rounding} Keys made from them would be wrong. Ask for that right.`);
  return table;
}

interface Planned {
  readonly plan: ModelPlan;
  readonly exists: boolean;
  readonly stored?: StoredTable;
}

async function toLoad(
  site: Site,
  inventory: Inventory,
  planned: Planned,
  parents: ParentKeys,
  request: BuildRequest,
): Promise<Load> {
  const { plan, exists, stored } = planned;
  const { name, dedupe, history } = plan.model;
  const state = stateOf(plan, parents);
  const rejects = dedupe && (await findStored(site, inventory, rejectsTableName(name)));
  const view = history && (await findState(site, inventory, latestViewName(name)));
  return {
    plan: withShape(plan, parents),
    exists,
    built: stored && readStored(plan, stored, state),
    changes: stored && !isUpToDate(plan, stored, state) ? columnChanges(plan, stored, state) : undefined,
    rejects: rejects && { table: rejects, keep: !request.fullRefresh },
    viewDigest: view?.digest,
    run: request.run,
  };
}

/** Reads the sources and the built tables, and refuses what must not be built. Nothing is written. */
export async function planBuild(site: Site, inventory: Inventory, request: BuildRequest): Promise<BuildPlan> {
  const { spec, selected, fullRefresh, buildDay } = request;
  const warnings: string[] = [];
  const parents = new Map<string, string>();
  const planned: Planned[] = [];
  for (const model of selected) {
    request.onActivity(`reading the source of ${model.name}`);
    const source = await findSource(site, model, request);
    const found = await findStored(site, inventory, model.name);
    if (found?.relation.toLowerCase() === source.relation.toLowerCase()) {
      throw new KeyprobeError(
        `${model.name} would overwrite its own source. Build into another schema, or rename the model.`,
      );
    }
    const stored = fullRefresh ? undefined : found;
    const { plan, warnings: planWarnings } = await planAgainst(site, model, source, { found, stored }, buildDay);
    if (stored) {
      refuseOtherDayOrder(plan, stored);
      await refuseKeyChange(site, plan, stored);
    }
    warnings.push(...(source.notes ?? []).map((note) => `${model.source}: ${note}`), ...planWarnings);
    parents.set(model.name, parentKey(plan));
    planned.push({ plan, exists: found !== undefined, stored });
  }

  const otherParents = new Map<string, Parent>();
  const isParent = ({ name }: Model, children: readonly Model[]): boolean =>
    children.some(({ foreignKeys }) => foreignKeys.some((key) => key.model === name));
  const others = spec.models.filter((model) => !selected.includes(model));
  for (const model of others.filter((other) => isParent(other, selected))) {
    const stored = await findStored(site, inventory, model.name);
    if (!stored) {
      warnings.push(`${model.name} is neither built nor selected, so the keys that point to it are NULL.`);
      continue;
    }
    const plan = planBuiltParent(site, model, stored, buildDay);
    otherParents.set(model.name, { plan, built: readStored(plan, stored) });
    parents.set(model.name, parentKey(stored.state));
  }
  for (const child of fullRefresh ? others : []) {
    const refreshed = selected.filter((model) => isParent(model, [child])).map(({ name }) => name);
    if (refreshed.length > 0)
      warnings.push(`${child.name} points to ${refreshed.join(', ')}. Build it again to relink it.`);
  }

  const loads: Load[] = [];
  for (const one of planned) loads.push(await toLoad(site, inventory, one, parents, request));
  return { loads, otherParents, warnings };
}
