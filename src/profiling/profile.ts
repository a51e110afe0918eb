import { KeyprobeError } from '../errors.js';
import { findLinks } from '../inference/links/find-links.js';
import { reportLink } from '../inference/links/link-report.js';
import { type Side, sideOf } from '../inference/links/side.js';
import { tableWords } from '../inference/meaning/names.js';
import { profileTable } from '../inference/profile-table.js';
import { countOrphans } from '../probes/orphans.js';
import type { Subject } from '../probes/subject.js';
import { linkIdentity } from '../result/link-identity.js';
import type { ForeignKeyReport, Report, TableReport } from '../result/report.js';
import type { ProfileOptions } from './options.js';
import { type Run, withRun } from './run.js';

const defaultTolerance = 0.05;
const defaultLastDates = 7;

/** Counts a baseline's links again, even those that have too many orphans by now to be found. */
async function recheckLinks(
  report: TableReport,
  former: readonly ForeignKeyReport[],
  subjects: ReadonlyMap<string, Subject>,
): Promise<void> {
  const found = new Set(report.foreignKeys.map(linkIdentity));
  for (const old of former.filter((link) => !found.has(linkIdentity(link)))) {
    const [child, parent] = [subjects.get(report.name), subjects.get(old.table)];
    const columns = old.columns.flatMap((name) => child?.table.columns.find((column) => column.name === name) ?? []);
    const references = old.references.flatMap(
      (name) => parent?.table.columns.find((column) => column.name === name) ?? [],
    );
    if (!child || !parent || columns.length < old.columns.length || references.length < old.references.length) continue;
    const link = { child, columns, parent, references };
    report.foreignKeys.push({
      ...(await reportLink(link, old.table, await countOrphans(link))),
      reasons: ['The baseline has this link.'],
    });
  }
}

async function profileTables(run: Run, options: ProfileOptions, tolerance: number): Promise<void> {
  const refs = await run.locate(options.tables ?? []);
  const formerOf = (name: string): TableReport | undefined =>
    options.baseline?.tables.find((table) => table.name === name);
  const subjects = new Map<string, Subject>();
  const tables = refs.map((ref) => ({ ref, words: tableWords(ref.name), job: run.addJob(ref) }));
  const sides = await run.forEach(tables, async ({ ref, job }) => {
    const subject = await run.open(ref, job, {
      where: options.where,
      last: options.last,
      defaultLast: defaultLastDates,
    });
    subjects.set(ref.name, subject);
    const former = formerOf(ref.name);
    const otherTables = tables.filter((other) => other.ref !== ref).map(({ words }) => words);
    const formerKey = former?.verdict === 'key' ? former.key?.columns : undefined;
    const profiled = await profileTable(subject, { otherTables, tolerance, all: options.all, formerKey }, job.report);
    return profiled && sideOf(profiled);
  });
  const parents = sides.filter((side): side is Side => side !== undefined);
  const children = tables.flatMap(({ job }, index) => (sides[index] ? [{ job, side: sides[index] }] : []));
  await run.forEach(children, async ({ job: { report }, side }) => {
    report.foreignKeys = await findLinks(side, parents);
    const linked = new Set(report.foreignKeys.flatMap(({ columns }) => columns));
    // A column that points at another table is no code, however few its values.
    report.columns = report.columns.map((column) =>
      linked.has(column.name) ? { ...column, category: undefined, values: undefined } : column,
    );
    await recheckLinks(report, formerOf(report.name)?.foreignKeys ?? [], subjects);
  });
}

/** Finds and proves each table's key, and the links between the tables. */
export async function profile(options: ProfileOptions): Promise<Report> {
  const { baseline, tolerance = defaultTolerance } = options;
  if (!(tolerance >= 0 && tolerance < 1)) {
    throw new KeyprobeError(`The tolerance is ${tolerance}. Give a share of rows from 0 to below 1, such as 0.05.`);
  }
  return withRun(
    'profile',
    options,
    (run) => profileTables(run, options, tolerance),
    async (report) =>
      baseline ? { ...report, drift: (await import('../result/drift.js')).findDrift(baseline, report) } : report,
  );
}
