import { parseColumnType } from '../../dialects/column-type.js';
import { spoiledRows } from '../../result/figures.js';
import type { TableReport } from '../../result/report.js';
import { columnList, counted } from '../../wording.js';
import { rowKeyOf } from '../row-key.js';
import { scopeOf } from '../seed/evidence.js';
import { isLostFile, isTextFile } from '../sources.js';
import type { Model } from '../spec-schema.js';

const fold = (name: string): string => name.toLowerCase();

function keyDrift(model: Model, table: TableReport): string[] {
  const { key, verdict } = table;
  if (verdict === 'error' || verdict === 'empty' || verdict === 'undecided') {
    return [`its key is not confirmed, as the verdict is ${verdict}. ${table.reason ?? ''}`.trim()];
  }
  const claimed = rowKeyOf(model);
  const covered = [...claimed, ...(model.partition === undefined ? [] : [model.partition])].map(fold);
  const isCovered = (columns: readonly string[] | undefined): boolean =>
    !!columns?.every((name) => covered.includes(fold(name)));
  const proven = [
    ...(verdict === 'key' ? [key?.columns, key?.uniquePart] : []),
    ...table.alternatives.map(({ columns }) => columns),
  ];
  if (proven.some(isCovered)) return [];
  const unmended = key && ((key.duplicateRows > 0 && !model.dedupe) || key.nullRows > 0) && model.where === undefined;
  if (key && isCovered(key.columns) && !unmended) return [];
  if (!key && (model.dedupe || model.where !== undefined)) return [];
  const found = !key
    ? 'no key'
    : `the key ${columnList(key.columns)}${verdict === 'key' ? '' : `, broken by ${spoiledRows(key)},`}`;
  return [
    `its key is ${columnList(claimed)}, and profiling found ${found} on ${scopeOf(table)}. Run keyprobe check --spec.`,
  ];
}

function columnDrift(model: Model, table: TableReport): string[] {
  const present = new Map(table.columns.map((column) => [fold(column.name), column]));
  const used = [...rowKeyOf(model), ...model.foreignKeys.flatMap(({ columns }) => columns), ...model.columns.keys()];
  return [...new Set(used)].flatMap((name) => {
    const column = present.get(fold(name));
    if (!column) return `column ${name} is no longer in the source.`;
    const { type, codes, expression } = model.columns.get(name) ?? {};
    const [was, is] = [type ?? column.type, column.type].map((spelling) =>
      parseColumnType(spelling).sql.replaceAll(' ', ''),
    );
    const unlabelled = codes?.size && !expression ? (column.values ?? []).filter((value) => !codes.has(value)) : [];
    return [
      ...(was === is || (isTextFile(table) && was === 'varchar')
        ? []
        : [`column ${name} is ${type} in the spec and ${column.type} in the source.`]),
      ...(unlabelled.length > 0 ? [`column ${name} has codes with no label: ${unlabelled.join(', ')}.`] : []),
    ];
  });
}

function linkDrift(model: Model, table: TableReport, profiled: ReadonlySet<string>): string[] {
  return model.foreignKeys.flatMap(({ columns, model: parent }) => {
    if (!profiled.has(parent)) return [];
    const found = table.foreignKeys.find((link) =>
      columns.every((name) => link.columns.map(fold).includes(fold(name))),
    );
    const link = `the link from ${columnList(columns)} to ${parent}`;
    if (!found) return `profiling did not find ${link}. Run keyprobe check --spec.`;
    return found.orphanRows > 0 ? `${link} has ${counted(found.orphanRows, 'orphan row')}.` : [];
  });
}

/** Where a model and its source no longer agree. `profiled` names the models whose sources were profiled too. */
export function findDrift(model: Model, table: TableReport, profiled: ReadonlySet<string>): string[] {
  const drift = keyDrift(model, table);
  if (table.columns.length > 0 && table.rows)
    drift.push(...columnDrift(model, table), ...linkDrift(model, table, profiled));
  return drift.map((message) => `${model.name}: ${message}`);
}

/** The models whose file or folder is gone. A table that was not profiled may just not have been asked for. */
export function findLostSources(models: readonly Model[], folder: string): string[] {
  return models
    .filter((model) => isLostFile(model, folder))
    .map(({ name, source }) => `${name}: its source ${source} is no longer there.`);
}
