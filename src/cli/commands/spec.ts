import { type Command, Option } from 'commander';
import { KeyprobeError } from '../../errors.js';
import { refuseInputAsOutput } from '../../output-file.js';
import { exitCodeOf } from '../../result/exit-code.js';
import type { Report } from '../../result/report.js';
import type { SpecResult } from '../../spec/write-spec.js';
import { counted } from '../../wording.js';
import { addExamples, addRunOptions, type RunFlags, toRunOptions } from '../options.js';
import { print, tell } from '../status.js';

interface SpecFlags extends RunFlags {
  readonly output?: string;
  readonly fromReport?: string;
}

async function readProfile(path: string, tables: readonly string[], output: string | undefined): Promise<Report> {
  if (tables.length > 0) throw new KeyprobeError('Name tables or give --from-report, not both.');
  if (output !== undefined) await refuseInputAsOutput(output, [path]);
  const { readReport } = await import('../../result/read-report.js');
  const report = await readReport(path);
  if (report.command !== 'check') return report;
  throw new KeyprobeError(`${path} is the report of a check, which looks for no history or links. Give a profile's.`);
}

function summarise({ newModels, additions, leftOut, drift, written, report }: SpecResult, output?: string): void {
  for (const line of [...(report.errors ?? []), ...leftOut, ...additions]) tell(line);
  for (const line of drift) tell(`Drift in ${line}`);
  if (output === undefined) return;
  tell(
    written
      ? `Wrote ${output}, with ${counted(newModels.length, 'new model')}.`
      : `${output} has nothing to gain, and is unchanged.`,
  );
}

async function runSpec(tables: string[], flags: SpecFlags): Promise<void> {
  const { output, fromReport } = flags;
  const { spec } = await import('../../spec/write-spec.js');
  const report = fromReport === undefined ? undefined : await readProfile(fromReport, tables, output);
  const result = await spec({ ...toRunOptions(flags), tables, output, report });
  if (output === undefined) print(result.text);
  summarise(result, output);
  // Drift in a saved report is the finding of the profile that wrote it.
  process.exitCode = exitCodeOf({ ...result.report, drift: undefined });
}

export function addSpecCommand(program: Command): void {
  const command = program
    .command('spec')
    .description('seed a model spec from proven keys, or update one and keep its edits')
    .argument('[tables...]', 'files and folders or, with --db, table names and patterns')
    .option('-o, --output <file>', 'the spec to write or update; without it, a new one goes to stdout')
    .addOption(
      new Option('--from-report <file>', "use a profile's JSON report in place of profiling again").conflicts([
        'where',
        'last',
      ]),
    )
    .action(runSpec);
  addExamples(addRunOptions(command), [
    'keyprobe spec exports/ -o model.yaml',
    "keyprobe spec --db trino://me@host:8080/hive/ods 'ods_*' -o model.yaml",
    'keyprobe spec --from-report report.json -o model.yaml',
  ]);
}
