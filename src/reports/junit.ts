import { printable } from '../printable.js';
import { keyPasses } from '../result/exit-code.js';
import type { Drift, ForeignKeyReport, Report, TableReport } from '../result/report.js';
import { type Markup, markup } from './markup.js';
import { type Block, fact, facts } from './outline/block.js';
import { linkName, linkSql, orphanCount, orphanExamples } from './outline/links.js';
import { runConcerns } from './outline/overview.js';
import { plain } from './outline/phrase.js';
import { keyBlocks } from './outline/table.js';
import { verdictSentence } from './outline/verdict.js';
import { drawBlocks } from './terminal/blocks.js';
import { painter } from './terminal/text.js';

type Outcome = 'pass' | 'failure' | 'error';

/** CI servers follow a case by its name, so no name holds a count or a finding. */
interface Case {
  readonly name: string;
  readonly outcome: Outcome;
  readonly type: string;
  readonly message: string;
  readonly blocks?: readonly Block[];
}

interface Suite {
  readonly name: string;
  readonly seconds: number;
  readonly cases: readonly Case[];
}

function keyOutcome(table: TableReport): Outcome {
  if (table.verdict === 'undecided' || table.verdict === 'error') return 'error';
  return keyPasses(table) ? 'pass' : 'failure';
}

function keyCase(table: TableReport, command: Report['command']): Case {
  const message = plain(verdictSentence(table, command));
  return { name: 'key', outcome: keyOutcome(table), type: table.verdict, message, blocks: keyBlocks(table, command) };
}

function linkCase(link: ForeignKeyReport, table: TableReport): Case {
  const name = plain(linkName(link));
  return {
    name: `link ${name}`,
    outcome: link.failed ? 'failure' : 'pass',
    type: 'orphans',
    message: `${name} has ${orphanCount(link, table)}.`,
    blocks: [...facts(fact('Such as', link.orphans?.length ? [orphanExamples(link)] : [])), ...linkSql(link)],
  };
}

function driftSuite(drift: readonly Drift[], tables: readonly TableReport[]): Suite {
  const names = new Set([...tables.map((table) => table.name), ...drift.map((change) => change.table)]);
  const cases = [...names].map((name): Case => {
    const changes = drift.filter((change) => change.table === name);
    return {
      name: printable(name),
      outcome: changes.some((change) => change.breaking) ? 'failure' : 'pass',
      type: 'drift',
      message: printable(changes.map((change) => change.message).join(' ')),
    };
  });
  return { name: 'drift from the baseline', seconds: 0, cases };
}

function suitesOf(report: Report): Suite[] {
  const incomplete = runConcerns(report).map(
    ({ label, text }, i): Case => ({ name: `${label} ${i + 1}`, outcome: 'error', type: label, message: plain(text) }),
  );
  return [
    ...report.tables.map((table) => ({
      name: printable(table.name),
      seconds: table.cost.seconds,
      cases: [keyCase(table, report.command), ...table.foreignKeys.map((link) => linkCase(link, table))],
    })),
    ...(report.drift ? [driftSuite(report.drift, report.tables)] : []),
    ...(incomplete.length > 0 ? [{ name: 'the run', seconds: 0, cases: incomplete }] : []),
  ];
}

function totals(cases: readonly Case[], seconds: number): Markup {
  const count = (outcome: Outcome): number => cases.filter((each) => each.outcome === outcome).length;
  const [failures, errors] = [count('failure'), count('error')];
  return markup`tests="${cases.length}" failures="${failures}" errors="${errors}" time="${seconds.toFixed(3)}"`;
}

function caseXml({ name, outcome, type, message, blocks = [] }: Case, suite: string): Markup {
  const text = [message, ...drawBlocks(blocks, { width: Number.POSITIVE_INFINITY, paint: painter(false) })].join(
    '\n\n',
  );
  const body =
    outcome === 'pass'
      ? markup`<system-out>${text}</system-out>`
      : markup`<${outcome} type="${type}" message="${message}">${text}</${outcome}>`;
  return markup`    <testcase classname="${suite}" name="${name}">\n      ${body}\n    </testcase>\n`;
}

function suiteXml({ name, seconds, cases }: Suite): Markup {
  const body = cases.map((each) => caseXml(each, name));
  return markup`  <testsuite name="${name}" ${totals(cases, seconds)}>\n${body}  </testsuite>\n`;
}

export function renderJunit(report: Report): string {
  const suites = suitesOf(report);
  const seconds = report.cost?.seconds ?? suites.reduce((sum, suite) => sum + suite.seconds, 0);
  const cases = suites.flatMap((suite) => suite.cases);
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="keyprobe ${report.command ?? 'profile'}" ${totals(cases, seconds)}>
${suites.map(suiteXml)}</testsuites>
`.source;
}
