import type { ValueCount } from '../probes/column-values.js';
import { countKeyQuickly } from '../probes/key-count.js';
import { narrowedTo } from '../probes/subject.js';
import type { History } from '../result/report.js';
import { isDay, isIdentifier } from './evidence.js';
import { areReloads } from './key-report.js';
import { isNamedAsHistory } from './meaning/roles.js';
import type { Counted, KeySearch } from './search/key-search.js';
import { type ColumnFacts, type Columns, inTableOrder, namesOf, plainColumns, type Survey, without } from './survey.js';

/** Two loads are full copies if they share at least this much of the larger one's entities. */
const fullShare = 0.55;
/** Versions that land in two load dates are exceptions. Past this share of rows, the loads are copies. */
const mostReloaded = 0.25;

/** The column that says on which date a row was loaded: a partition column before any other. */
export function loadColumnOf({ columns, subject }: Survey): ColumnFacts | undefined {
  const isPartition = ({ column }: ColumnFacts): boolean =>
    subject.table.partitionColumns.some(({ name }) => name === column.name);
  const loads = columns.filter((column) => column.role === 'load-date' && column.eligible && isDay(column));
  return loads.find(isPartition) ?? loads[0];
}

export interface KeyWithHistory extends Counted {
  readonly history: History | null;
}

type RowsPerLoad = (column: ColumnFacts) => Promise<readonly ValueCount[]>;

/** Whether one load repeats most of the load before it. The newest may still be arriving, so two pairs are tried. */
async function holdsFullCopies(
  search: KeySearch,
  entity: Columns,
  load: ColumnFacts,
  rowsPerLoad: RowsPerLoad,
): Promise<boolean> {
  const loads = (await rowsPerLoad(load)).filter(({ value }) => value !== null);
  for (const pair of [loads.slice(-2), loads.slice(-3, -1)]) {
    const [earlier = 0, later = 0] = pair.map(({ rows }) => rows);
    // A table that grows fast shares less of its later load, but keeps nearly all of the earlier one.
    const enough = Math.min(fullShare * Math.max(earlier, later), Math.max(0.95 * earlier, 0.25 * later));
    if (pair.length < 2 || Math.min(earlier, later) < enough) continue;
    const subject = narrowedTo(
      search.survey.subject,
      load.column,
      pair.map(({ value }) => value ?? ''),
    );
    if ((await countKeyQuickly(subject, entity)).duplicateRows >= enough) return true;
  }
  return false;
}

function historyOf(kind: History['kind'], column: ColumnFacts, entity: Columns, load?: ColumnFacts): History {
  return {
    kind,
    column: column.column.name,
    businessKey: namesOf(entity),
    ...(load && { loadColumn: load.column.name }),
  };
}

/** A table loaded day by day: full copies, or the rows that changed. */
async function readLoads(
  search: KeySearch,
  key: Counted,
  entity: Columns,
  load: ColumnFacts,
  rowsPerLoad: RowsPerLoad,
): Promise<KeyWithHistory> {
  if (await holdsFullCopies(search, entity, load, rowsPerLoad))
    return { ...key, history: historyOf('snapshot', load, entity) };
  const update = search.survey.columns.find(({ role, eligible }) => role === 'update-time' && eligible);
  if (update && key.count.duplicateRows + key.count.nullRows === 0) {
    const versions = await readVersions(search, entity, update, load);
    if (versions) return versions;
  }
  const count = await search.count(entity);
  // No row ever changes, and a few were sent again in a later load. That is a fault, not a history.
  const isResent =
    count.duplicateRows > 0 &&
    count.duplicateRows <= search.tolerance * count.rows &&
    (await areReloads(search.survey.subject, plainColumns(entity), load.column));
  return isResent
    ? { columns: entity, count, history: null }
    : { ...key, history: historyOf('versions', load, entity, load) };
}

/** A row per change, proven on the entity and its update time, and on the load date too where a version landed twice. */
async function readVersions(
  search: KeySearch,
  entity: Columns,
  update: ColumnFacts,
  load: ColumnFacts,
): Promise<KeyWithHistory | undefined> {
  const columns = inTableOrder([...entity, update]);
  const count = await search.count(columns);
  const history = historyOf('versions', update, entity, load);
  if (count.duplicateRows === 0) return { columns, count, history };
  if (count.duplicateRows > mostReloaded * count.rows) return undefined;
  const withLoad = inTableOrder([...columns, load]);
  if (!(await areReloads(search.survey.subject, plainColumns(columns), load.column))) {
    // Rows changed while their update time did not, so only the load date tells versions apart.
    const daily = inTableOrder([...entity, load]);
    if (await search.isKey(daily))
      return { columns: daily, count: await search.count(daily), history: historyOf('versions', load, entity, load) };
    return { columns, count, history };
  }
  return {
    columns: withLoad,
    count: await search.count(withLoad),
    history: { ...history, reloadedRows: count.duplicateRows },
  };
}

/** Splits a key into the business key and its history column. The key may change to the one that the history implies. */
export async function findHistory(search: KeySearch, key: Counted, rowsPerLoad: RowsPerLoad): Promise<KeyWithHistory> {
  const inKey = (role: ColumnFacts['role']): ColumnFacts | undefined =>
    key.columns.find((column) => column.role === role);
  const load = inKey('load-date');
  const change = inKey('update-time') ?? inKey('start-time');
  const entity = without(
    key.columns,
    [load, change].filter((column) => column !== undefined),
  );
  if (entity.length === 0) return { ...key, history: null };
  if (load && change?.role === 'update-time') {
    const versions = await readVersions(search, entity, change, load);
    if (versions) return versions;
    // Most rows recur from load to load, so these are copies, and an entity that stands twice in one spoils the key.
    const columns = inTableOrder([...entity, load]);
    return readLoads(search, { columns, count: await search.count(columns) }, entity, load, rowsPerLoad);
  }
  if (load) return readLoads(search, key, without(key.columns, [load]), load, rowsPerLoad);
  if (change && entity.some(isIdentifier)) {
    const loaded = loadColumnOf(search.survey);
    const copies = loaded && loaded.distinct > 1 ? inTableOrder([...entity, loaded]) : undefined;
    // An update time that each full load stamps anew is no history of changes.
    if (
      loaded &&
      copies &&
      search.mayBeKey(copies) &&
      (await holdsFullCopies(search, entity, loaded, rowsPerLoad)) &&
      (await search.isKey(copies))
    ) {
      return { columns: copies, count: await search.count(copies), history: historyOf('snapshot', loaded, entity) };
    }
    return { ...key, history: historyOf('versions', change, entity, loaded) };
  }
  const time = inKey('event-time');
  const owner = without(key.columns, time ? [time] : []);
  const isOwn = owner.length === 1 && owner[0]?.role === 'own-id';
  const isNamed = isNamedAsHistory(search.survey.subject.table);
  if (!time || !owner.some(isIdentifier) || !(isOwn || isNamed)) return { ...key, history: null };
  if (isDay(time) && (await holdsFullCopies(search, owner, time, rowsPerLoad)))
    return { ...key, history: historyOf('snapshot', time, owner) };
  return { ...key, history: isNamed || !isDay(time) ? historyOf('versions', time, owner) : null };
}
