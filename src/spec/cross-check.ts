import { columnList, counted } from '../wording.js';
import { nameHint } from './name-hint.js';
import { calendarTables } from './output-columns.js';
import type { ForeignKey, Model, Spec } from './spec-schema.js';

export interface SpecProblem {
  readonly path: readonly PropertyKey[];
  readonly message: string;
}

function repeatedIn(names: readonly string[]): string | undefined {
  const seen = new Set<string>();
  return names.find((name) => seen.size === seen.add(name).size);
}

function* linkProblems(link: ForeignKey, models: ReadonlyMap<string, Model>): Generator<SpecProblem> {
  const parent = models.get(link.model);
  if (!parent) {
    yield { path: ['model'], message: nameHint(link.model, [...models.keys()], 'model', 'this spec') };
  } else if (parent.businessKey.length !== link.columns.length) {
    const wanted = `${parent.name} has the businessKey ${columnList(parent.businessKey)}`;
    yield {
      path: ['columns'],
      message: `${wanted}. List ${counted(parent.businessKey.length, 'column')}, in that order.`,
    };
  }
}

function* modelProblems(model: Model, models: ReadonlyMap<string, Model>): Generator<SpecProblem> {
  const { businessKey, history } = model;
  const repeated = repeatedIn(businessKey);
  if (repeated !== undefined) yield { path: ['businessKey'], message: `"${repeated}" is listed twice. Keep one.` };
  if (history?.kind === 'versions' && history.column === undefined) {
    yield { path: ['history'], message: 'Versions need a column: the time at which a row was updated.' };
  }
  if (history?.column !== undefined && businessKey.includes(history.column)) {
    const message = `"${history.column}" is the history column, which every key gets anyway. Take it out of this list.`;
    yield { path: ['businessKey'], message };
  }
  for (const [index, link] of model.foreignKeys.entries()) {
    for (const { path, message } of linkProblems(link, models))
      yield { path: ['foreignKeys', index, ...path], message };
  }
  for (const [column, rule] of model.columns) {
    if (rule.codes?.size && rule.trueWhen) {
      yield { path: ['columns', column], message: 'A column is decoded or made a boolean. Keep codes or trueWhen.' };
    }
  }
}

/** The first problems that show only when fields are read together. */
export function crossCheck(spec: Spec, limit: number): SpecProblem[] {
  const models = new Map(spec.models.map((model) => [model.name, model]));
  const tables = new Set(calendarTables);
  const problems: SpecProblem[] = [];
  for (const model of spec.models) {
    const table = model.name.toLowerCase();
    if (table === '' || tables.has(table)) {
      const message = `Rename this model: its name is empty or taken. Case does not count, and ${calendarTables.join(' and ')} are always built.`;
      problems.push({ path: ['models', model.name], message });
    }
    tables.add(table);
    for (const { path, message } of modelProblems(model, models)) {
      if (problems.push({ path: ['models', model.name, ...path], message }) >= limit) return problems;
    }
  }
  return problems;
}
