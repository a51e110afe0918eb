import { columnList, counted, formatCount } from '../wording.js';
import { formatShare, spoiledRows } from './figures.js';
import { linkIdentity } from './link-identity.js';
import type { ColumnReport, Drift, ForeignKeyReport, KeyReport, Report, Scope, TableReport } from './report.js';
import { withheldFilter } from './without-values.js';

type Change = Omit<Drift, 'table'>;

/** A null rate that moves by this much has jumped. */
const nullRateJump = 0.05;
/** A link that had orphans already breaks when their share grows by this factor. Less is a table's daily noise. */
const orphanGrowth = 2;

const broke = (kind: Drift['kind'], message: string): Change[] => [{ kind, breaking: true, message }];
const changed = (kind: Drift['kind'], message: string): Change[] => [{ kind, breaking: false, message }];

const setOf = (names: readonly string[]): string => JSON.stringify(names.toSorted());

function columnOf(table: TableReport, name: string): ColumnReport | undefined {
  return table.columns.find((column) => column.name === name);
}

/** An engine or an export that changes the case of a name has not dropped the column. */
function missingColumns(table: TableReport, names: readonly string[]): string[] {
  const present = new Set(table.columns.map((column) => column.name.toLowerCase()));
  return present.size === 0 ? [] : names.filter((name) => !present.has(name.toLowerCase()));
}

function respelled(table: TableReport, names: readonly string[]): string[] {
  const otherCase = (name: string): ColumnReport | undefined =>
    table.columns.find((column) => column.name.toLowerCase() === name.toLowerCase());
  return names.map((name) => (columnOf(table, name) ?? otherCase(name))?.name ?? name);
}

function isProven(table: TableReport, columns: readonly string[]): boolean {
  const chosen = table.verdict === 'key' && table.key ? [table.key.columns, table.key.uniquePart ?? []] : [];
  const proven = [...chosen, ...table.alternatives.map((key) => key.columns), ...(table.minimalKeys ?? [])];
  return proven.some((key) => setOf(key) === setOf(columns));
}

function brokenKey(table: TableReport, columns: readonly string[]): KeyReport | undefined {
  const { verdict, key } = table;
  return verdict === 'broken-key' && key && setOf(key.columns) === setOf(columns) ? key : undefined;
}

/** Why the columns are no key, where the report shows that. */
function whyFallen(table: TableReport, columns: readonly string[]): string | undefined {
  const missing = missingColumns(table, columns);
  if (missing.length > 0) return `the table no longer has ${columnList(missing)}`;
  const broken = brokenKey(table, columns);
  if (broken) return spoiledRows(broken);
  const rejected = table.rejected?.find((candidate) => setOf(candidate.columns) === setOf(columns));
  if (rejected) return rejected.reason.replace(/\.$/, '');
  const nullable = columns.filter((name) => columnOf(table, name)?.nulls);
  if (nullable.length > 0) return `there are NULLs in ${columnList(nullable)}`;
  return table.verdict === 'no-key' ? 'the table has no key now' : undefined;
}

function heldKeyDrift(columns: readonly string[], now: TableReport): Change[] {
  const subject = `The key ${columnList(columns)}`;
  if (isProven(now, columns)) {
    if (!now.key || setOf(now.key.columns) === setOf(columns)) return [];
    return changed('key', `${subject} still holds, but ${columnList(now.key.columns)} is now preferred.`);
  }
  const why = whyFallen(now, columns);
  return why
    ? broke('key', `${subject} stopped holding: ${why}.`)
    : changed('key', `${subject} was not checked again.`);
}

function keyDrift(old: TableReport, now: TableReport): Change[] {
  if (!old.key) return [];
  const columns = respelled(now, old.key.columns);
  if (old.verdict === 'key') return heldKeyDrift(columns, now);
  if (old.verdict !== 'broken-key') return [];
  const subject = `The broken key ${columnList(columns)}`;
  if (isProven(now, columns)) return changed('key', `${subject} holds now.`);
  const broken = brokenKey(now, columns);
  if (broken && broken.duplicateRows <= old.key.duplicateRows && broken.nullRows <= old.key.nullRows) return [];
  const why = whyFallen(now, columns);
  return why ? changed('key', `${subject} had ${spoiledRows(old.key)}. Now: ${why}.`) : [];
}

const linkName = (link: ForeignKeyReport): string => `link from ${columnList(link.columns)} to ${link.table}`;

function knownLinkDrift(link: ForeignKeyReport, old: TableReport, now: TableReport, report: Report): Change[] {
  const subject = `The ${linkName(link)}`;
  const current = now.foreignKeys.find((other) => linkIdentity(other) === linkIdentity(link));
  if (current) {
    if (current.orphanRows <= link.orphanRows) return [];
    const grew = current.orphanRows * (old.rows ?? 0) >= orphanGrowth * link.orphanRows * (now.rows ?? 0);
    const before = link.orphanRows === 0 ? 'none' : formatCount(link.orphanRows);
    const message = `${subject} has ${counted(current.orphanRows, 'orphan row')}; the baseline had ${before}.`;
    return (grew ? broke : changed)('link', message);
  }
  const parent = report.tables.find((table) => table.name === link.table);
  for (const [table, columns] of [[now, link.columns] as const, [parent, link.references] as const]) {
    const missing = table ? missingColumns(table, columns) : [];
    if (missing.length > 0)
      return broke('link', `${subject} broke: ${table?.name} no longer has ${columnList(missing)}.`);
  }
  return changed('link', `${subject} was not checked again${parent ? '' : `, as ${link.table} is not in this run`}.`);
}

function linkDrift(old: TableReport, now: TableReport, report: Report): Change[] {
  const known = new Set(old.foreignKeys.map(linkIdentity));
  return [
    ...old.foreignKeys.flatMap((link) => knownLinkDrift(link, old, now, report)),
    ...now.foreignKeys
      .filter((link) => link.orphanRows > 0 && !known.has(linkIdentity(link)))
      .flatMap((link) => changed('link', `A new ${linkName(link)} has ${counted(link.orphanRows, 'orphan row')}.`)),
  ];
}

function columnDrift(old: TableReport, now: TableReport, sameEngine: boolean): Change[] {
  if (old.columns.length === 0 || now.columns.length === 0) return [];
  return [
    ...old.columns.flatMap(({ name, type }) => {
      const current = columnOf(now, name);
      if (!current) return changed('column', `The column ${name} is gone.`);
      if (!sameEngine || current.type === type) return [];
      return changed('column', `The column ${name} changed from ${type} to ${current.type}.`);
    }),
    ...now.columns
      .filter(({ name }) => !columnOf(old, name))
      .flatMap(({ name, type }) => changed('column', `The column ${name} (${type}) is new.`)),
  ];
}

function nullRateDrift(old: TableReport, now: TableReport): Change[] {
  return old.columns.flatMap(({ name, nulls: before }) => {
    const after = columnOf(now, name)?.nulls;
    if (before === undefined || after === undefined || !old.rows || !now.rows) return [];
    const jumped = Math.abs(after * old.rows - before * now.rows) >= nullRateJump * old.rows * now.rows;
    if (!jumped && !(before === 0 && after > 0)) return [];
    const rates = `from ${formatShare(before, old.rows)} to ${formatShare(after, now.rows)}`;
    return changed('null-rate', `The null rate of ${name} went ${rates}.`);
  });
}

function extent({ wholeTable, where, partitions }: Scope): string {
  if (wholeTable) return 'the whole table';
  const part = partitions && partitions.scanned < partitions.total && counted(partitions.scanned, 'partition');
  return part ? `${where === undefined ? '' : 'filtered rows of '}${part}` : 'filtered rows';
}

/** A window of the newest partitions slides from run to run, and is still the same scope. */
function scopeDrift(old: Scope, now: Scope): Change[] {
  const caveat = 'so a change may come from the scope';
  if (extent(old) !== extent(now)) {
    return changed('table', `The baseline read ${extent(old)} and this run ${extent(now)}, ${caveat}.`);
  }
  if (old.where === now.where || [old.where, now.where].includes(withheldFilter)) return [];
  return changed('table', `The baseline had another row filter, ${caveat}.`);
}

function tableDrift(old: TableReport, now: TableReport, report: Report, sameEngine: boolean): Change[] {
  if (now.verdict === 'error') return changed('table', 'The table could not be read, so it was not compared.');
  if (old.verdict === 'error')
    return changed('table', 'The baseline could not read the table, so it was not compared.');
  // A table that a stopped run never reached has no scope yet.
  const scoped = old.rows !== null && now.rows !== null;
  const shape = [...(scoped ? scopeDrift(old.scope, now.scope) : []), ...columnDrift(old, now, sameEngine)];
  const emptied =
    now.verdict === 'empty' && old.rows
      ? changed('table', `The table has no rows; the baseline had ${formatCount(old.rows)}.`)
      : [];
  return [...emptied, ...keyDrift(old, now), ...linkDrift(old, now, report), ...shape, ...nullRateDrift(old, now)];
}

/** What changed since the baseline, the breaking changes first. No message holds a data value. */
export function findDrift(baseline: Report, report: Report): Drift[] {
  const before = new Map(baseline.tables.map((table) => [table.name, table]));
  const after = new Map(report.tables.map((table) => [table.name, table]));
  const changesOf = (name: string): Change[] => {
    const [old, now] = [before.get(name), after.get(name)];
    if (!old) return changed('table', 'The table is not in the baseline.');
    if (!now) return changed('table', 'The table is in the baseline, but not in this run.');
    // Engines spell one type in different ways.
    return tableDrift(old, now, report, (baseline.engine ?? report.engine) === report.engine);
  };
  return [...new Set([...after.keys(), ...before.keys()])]
    .flatMap((table) => changesOf(table).map((change) => ({ table, ...change })))
    .sort((a, b) => Number(b.breaking) - Number(a.breaking));
}
