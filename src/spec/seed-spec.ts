import { dialects } from '../dialects/index.js';
import type { Report, TableReport } from '../result/report.js';
import { withoutValues } from '../result/without-values.js';
import { commentedSources, findLeftOut, markOfBlock } from './merge/commented-out.js';
import { findDrift, findLostSources } from './merge/drift.js';
import { extendModel, marksOf } from './merge/extend-model.js';
import { isLedgerLine, type Ledger, ledgerLines, readLedger } from './merge/ledger.js';
import { SpecEditor } from './merge/spec-editor.js';
import { calendarTables, namesTakenBy } from './output-columns.js';
import { parseSpec } from './read-spec.js';
import { findingsFor } from './seed/findings.js';
import { nameAdditions } from './seed/free-names.js';
import { draftModel, type ModelDraft } from './seed/model-draft.js';
import { modelLines } from './seed/render.js';
import { withWrittenKeys } from './seed/written-keys.js';
import { isSourceOf, isWorkbook, sourceOf, specFolder } from './sources.js';
import { type Model, type Spec, specVersion } from './spec-schema.js';

export interface SeedOptions extends Pick<Model, 'sheet' | 'encoding'> {
  /** Where the spec stands. File sources are written relative to it. */
  readonly path?: string;
  /** The spec so far. Its edits, comments and order are kept. */
  readonly existing?: string;
  /** False leaves every data value out. */
  readonly values?: boolean;
}

export interface SeededSpec {
  readonly text: string;
  /** What `text` says. */
  readonly spec: Spec;
  /** The names of the new models. */
  readonly newModels: readonly string[];
  /** What models that were there have gained, a sentence each. */
  readonly additions: readonly string[];
  /** The tables that have no model, each with the reason. */
  readonly leftOut: readonly string[];
  /** Where the models that were there and their sources no longer agree. */
  readonly drift: readonly string[];
}

const blankSpec = `# A keyprobe model spec. Edit it freely: keyprobe spec keeps your edits and adds only what is new.
# To decode a column, uncomment its codes and write a label after each colon.
version: ${specVersion}
models:
`;

/** A profiled table and its place in the spec. */
interface Subject {
  readonly table: TableReport;
  /** Its name in the ledger. */
  readonly id: string;
  readonly existing: readonly Model[];
  /** Present where the table has no model and the user has not turned one down. */
  readonly draft?: ModelDraft;
}

function findSubjects(report: Report, spec: Spec, editor: SpecEditor, ledger: Ledger, options: SeedOptions): Subject[] {
  const folder = specFolder(options.path);
  const tables = (options.values === false ? withoutValues(report) : report).tables;
  const commented = commentedSources(editor.lines);
  const names = new Set([...calendarTables, ...spec.models.flatMap(({ name }) => namesTakenBy(name))]);
  const parents = new Set(
    tables.flatMap(({ name, foreignKeys }) =>
      foreignKeys.map((link) => link.table).filter((parent) => parent !== name),
    ),
  );
  return tables.flatMap((profiled) => {
    const table = withWrittenKeys(profiled, tables);
    const source = sourceOf(table, folder);
    const sheet = isWorkbook(table) ? options.sheet : undefined;
    const id = sheet === undefined ? source : `${source}[${sheet}]`;
    const sameSource = spec.models.filter((model) => isSourceOf(model.source, table, folder));
    const existing = sameSource.filter((model) => model.sheet === sheet);
    // With no sheet named, the one that was read may be any of those that have a model.
    if (sheet === undefined && existing.length === 0 && sameSource.length > 0) return [];
    const earlier = ledger.get(id);
    const isCommented = sheet === undefined && commented.some((other) => isSourceOf(other, table, folder));
    if (existing.length > 0 || (earlier ? !earlier.leftOut : isCommented)) return { table, id, existing };
    const draft = draftModel(table, {
      source,
      sheet,
      encoding: options.encoding,
      dialect: dialects[report.engine ?? 'duckdb'],
      isParent: parents.has(table.name),
      isFreeName: (name) => !namesTakenBy(name).some((taken) => names.has(taken)),
    });
    for (const taken of namesTakenBy(draft.model.name)) names.add(taken);
    return { table, id, existing, draft };
  });
}

function rewriteLedger(editor: SpecEditor, ledger: Ledger): void {
  const old = [...editor.lines.keys()].filter((index) => isLedgerLine(editor.lines[index] ?? ''));
  for (const from of old) editor.removeLines({ from, to: from + 1 });
  const endsTheFile = old.at(-1) === editor.lines.length - 1;
  editor.finishWith([...(endsTheFile ? [] : ['']), ...ledgerLines(ledger)]);
}

/** Writes a profile's findings as a spec, or adds those that are new to an existing one. */
export function seedSpec(report: Report, options: SeedOptions = {}): SeededSpec {
  const before = options.existing?.trim() ? options.existing : blankSpec;
  const spec = parseSpec(before, options.path);
  const editor = new SpecEditor(before);
  const ledger = new Map(readLedger(editor.lines));
  const subjects = findSubjects(report, spec, editor, ledger, options);
  const parents = new Map(
    subjects.map(({ table, existing, draft }) => [table.name, draft?.obstacle.length === 0 ? [draft.model] : existing]),
  );
  const profiled = new Set(subjects.flatMap(({ existing }) => existing.map(({ name }) => name)));
  const newModels: string[] = [];
  const additions: string[] = [];
  const leftOut: string[] = [];
  const drift: string[] = [];
  const newLines: string[] = [];

  function update({ table, id }: Subject, model: Model, earlier: Ledger): void {
    const findings = findingsFor(model, table, parents);
    const outcome = extendModel(editor, model, table, findings, earlier.get(id));
    additions.push(...outcome.added);
    drift.push(...findDrift(model, table, profiled), ...outcome.drift);
    ledger.set(id, { marks: [...new Set([...(ledger.get(id)?.marks ?? []), ...marksOf(findings)])] });
  }

  function create({ table, id }: Subject, draft: ModelDraft): void {
    const [obstacle] = draft.obstacle;
    const earlier = ledger.get(id)?.leftOut;
    if (obstacle) leftOut.push(`${table.name} is left out: ${obstacle}`);
    else newModels.push(draft.model.name);
    if (obstacle && earlier) return;
    const stale = earlier && findLeftOut(editor.lines, earlier);
    if (stale) editor.removeLines(stale);
    const findings = findingsFor(draft.model, table, new Map([...parents, [table.name, [draft.model]]]));
    const lines = modelLines(draft, nameAdditions(draft.model, table, findings), findings.remarks);
    newLines.push('', ...lines);
    ledger.set(id, { marks: marksOf(findings), leftOut: obstacle && markOfBlock(lines) });
  }

  const earlier = new Map(ledger);
  for (const subject of subjects) {
    for (const model of subject.existing) update(subject, model, earlier);
    if (subject.draft) create(subject, subject.draft);
    else if (subject.existing.length === 0)
      leftOut.push(`${subject.table.name} is left out: its model was removed or commented out.`);
  }
  const unprofiled = spec.models.filter(({ name }) => !profiled.has(name));
  drift.push(...findLostSources(unprofiled, specFolder(options.path)));
  editor.add([], 'models', newLines);
  if (newLines.length > 0 || additions.length > 0) rewriteLedger(editor, ledger);
  const text = editor.toString();
  return { text, spec: text === before ? spec : parseSpec(text, 'the new spec'), newModels, additions, leftOut, drift };
}
