import { countOrphans, type Link, type OrphanCount } from '../../probes/orphans.js';
import type { ForeignKeyReport } from '../../result/report.js';
import { counted } from '../../wording.js';
import { columnSetOf, inTableOrder, plainColumns, without } from '../survey.js';
import { compositeCandidates } from './composite-links.js';
import { reportLink } from './link-report.js';
import { strengths } from './name-match.js';
import type { LinkCandidate, Side } from './side.js';
import { mayLink, singleCandidates } from './single-links.js';

/** Bounds the queries per child column, so that a schema's queries grow with its tables and not with their pairs. */
const parentsTried = 3;
const mostComposites = 24;

interface Verified extends LinkCandidate {
  readonly count: OrphanCount;
}

function linkOf({ child, columns, parent, references }: LinkCandidate): Link {
  return {
    child: child.survey.subject,
    columns: plainColumns(columns),
    parent: parent.survey.subject,
    references: plainColumns(references),
  };
}

/** The clearer the name, the more orphans a link may have and still be one. */
function holds(
  { strength }: LinkCandidate,
  { rows, nullRows, orphanRows, values, orphanValues }: OrphanCount,
): boolean {
  if (orphanValues === values) return false;
  const share = orphanRows / (rows - nullRows);
  if (strength >= strengths.endsWithTable) return share <= 0.25 || orphanValues <= Math.max(1, 0.05 * values);
  return strength > strengths.none
    ? share <= 0.05 || (orphanValues === 1 && values >= 10)
    : share <= 0.02 && orphanValues <= 0.05 * values;
}

/** The first of the rival parents that holds. One with no orphan beats an earlier one that is named no better. */
async function verify(rivals: readonly LinkCandidate[]): Promise<Verified | undefined> {
  let best: Verified | undefined;
  for (const candidate of rivals.slice(0, parentsTried)) {
    if (best && (best.count.orphanRows === 0 || candidate.strength < best.strength)) break;
    const count = await countOrphans(linkOf(candidate));
    if (holds(candidate, count) && count.orphanRows < (best?.count.orphanRows ?? Number.POSITIVE_INFINITY))
      best = { ...candidate, count };
  }
  return best;
}

function groupByColumns(candidates: readonly LinkCandidate[]): LinkCandidate[][] {
  const groups = new Map<bigint, LinkCandidate[]>();
  for (const candidate of candidates.toSorted((a, b) => b.rank - a.rank)) {
    const set = columnSetOf(candidate.columns);
    groups.set(set, [...(groups.get(set) ?? []), candidate]);
  }
  return [...groups.values()].slice(0, mostComposites);
}

/**
 * A link on part of another link's columns follows from that one. It is kept only where it is an attribute that
 * names its parent outright, and not a part of the key that the child inherits.
 */
function isImplied(link: Verified, links: readonly Verified[]): boolean {
  const isWithin = links.some(
    (other) =>
      other.columns.length > link.columns.length &&
      without(link.columns, other.columns).length === 0 &&
      other.parent !== link.child &&
      other.count.orphanRows === 0,
  );
  const isAttribute =
    link.columns.length === 1 &&
    link.strength >= strengths.endsWithTable &&
    without(link.columns, link.child.businessKey).length > 0;
  return isWithin && !isAttribute;
}

function reasonsFor({ strength, parent, count }: Verified): string[] {
  const { name } = parent.survey.subject.table;
  const byName =
    strength >= strengths.sameAsKey
      ? `The name points at ${name}.`
      : strength > strengths.none
        ? `The name fits ${name}.`
        : 'The name says little, but the values could hardly fit by chance.';
  return [
    byName,
    `${name} has ${count.orphanValues === 0 ? 'all' : counted(count.values - count.orphanValues, 'of', 'of')} its ${counted(count.values, 'distinct value')}.`,
    ...(parent.hasHistory ? [`${name} keeps history, so the link is to its business key.`] : []),
    ...(count.orphanRows > 0 && parent.survey.subject.narrowed
      ? [`Only the rows of ${name} that are in scope count as parents.`]
      : []),
  ];
}

/** The foreign keys of one table: pruned by names, statistics and samples, then counted exactly in the engine. */
export async function findLinks(child: Side, sides: readonly Side[]): Promise<ForeignKeyReport[]> {
  const singles = child.survey.columns.filter(mayLink).map((column) => singleCandidates(column, child, sides));
  const rivals = [...singles, ...groupByColumns(compositeCandidates(child, sides))];
  const verified = (await Promise.all(rivals.map(verify))).filter((link) => link !== undefined);
  const position = ({ columns }: Verified): number => inTableOrder(columns)[0]?.position ?? 0;
  const links = verified.filter((link) => !isImplied(link, verified)).sort((a, b) => position(a) - position(b));
  return Promise.all(
    links.map(async (link) => ({
      ...(await reportLink(linkOf(link), link.parent.survey.subject.table.name, link.count)),
      reasons: reasonsFor(link),
    })),
  );
}
