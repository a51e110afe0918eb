import { KeyprobeError } from '../errors.js';
import { checkKey } from '../inference/check-key.js';
import { reportLink } from '../inference/links/link-report.js';
import { resolveName } from '../nearest-name.js';
import { countOrphans } from '../probes/orphans.js';
import { enclose } from '../probes/scope-where.js';
import type { Column, Subject } from '../probes/subject.js';
import type { ForeignKeyReport, Report } from '../result/report.js';
import type { CheckOptions, LinkClaim, RunOptions, TableClaim } from './options.js';
import { type Run, withRun } from './run.js';

function columnOf({ table }: Subject, wanted: string): Column {
  const names = table.columns.map(({ name }) => name);
  return table.columns[names.indexOf(resolveName(wanted, names, 'column', table.name))] as Column;
}

function keyOf(subject: Subject, names: readonly string[]): Column[] {
  return [...new Set(names.map((name) => columnOf(subject, name)))];
}

/** Tests a key that someone claims, on each of the tables. */
export async function check(options: CheckOptions): Promise<Report> {
  if (options.key.length === 0)
    throw new KeyprobeError('The key has no columns. Name them, as in --key order_id,line_no.');
  return withRun('check', options, async (run) => {
    const tables = (await run.locate(options.tables)).map((ref) => ({ ref, job: run.addJob(ref) }));
    await run.forEach(tables, async ({ ref, job }) => {
      const subject = await run.open(ref, job, options);
      if (subject.table.columns.length === 0) Object.assign(job.report, { rows: 0, verdict: 'empty' });
      else await checkKey(subject, { columns: keyOf(subject, options.key) }, job.report);
    });
  });
}

async function checkLink(child: Subject, parent: Subject, claim: LinkClaim): Promise<ForeignKeyReport> {
  const columns = claim.columns.map((name) => columnOf(child, name));
  const references = claim.references.map((name) => columnOf(parent, name));
  const link = { child, columns, parent, references };
  const count = await countOrphans(link);
  const { maxOrphans } = claim;
  const allowed = maxOrphans !== undefined && maxOrphans < 1 ? maxOrphans * count.rows : maxOrphans;
  return {
    ...(await reportLink(link, claim.table, count)),
    maxOrphans,
    failed: allowed !== undefined && count.orphanRows > allowed,
  };
}

async function checkTables(run: Run, claims: readonly TableClaim[], options: RunOptions): Promise<void> {
  const subjects = new Map<string, Subject>();
  const tables = claims.map((claim) => ({ claim, job: run.addJob(claim) }));
  await run.forEach(tables, async ({ claim, job }) => {
    const [ref, ...more] = await run.locate([claim.source], job);
    if (!ref || more.length > 0)
      throw new KeyprobeError(`${claim.source} is not one table. Name a single table or file.`);
    const filters = [options.where, claim.where].filter((filter) => filter !== undefined);
    const where = filters.length > 1 ? filters.map((filter) => enclose(filter, run.engine)).join(' and ') : filters[0];
    const subject = await run.open({ ...ref, sheet: claim.sheet, encoding: claim.encoding }, job, {
      where,
      last: options.last,
    });
    subjects.set(claim.name, subject);
    const load = claim.loadColumn === undefined ? undefined : columnOf(subject, claim.loadColumn);
    await checkKey(subject, { columns: keyOf(subject, claim.key), load, dedupe: claim.dedupe }, job.report);
  });
  await run.forEach(tables, async ({ claim, job }) => {
    const child = subjects.get(claim.name);
    const links = (claim.foreignKeys ?? []).flatMap((link) => {
      const parent = subjects.get(link.table);
      return child && parent ? [checkLink(child, parent, link)] : [];
    });
    job.report.foreignKeys = await Promise.all(links);
  });
}

/** Tests the keys and links that are claimed for several tables. */
export function checkClaims(claims: readonly TableClaim[], options: RunOptions): Promise<Report> {
  return withRun('check', options, (run) => checkTables(run, claims, options));
}
