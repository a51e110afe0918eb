import { extname } from 'node:path';
import { type Command, Option } from 'commander';
import { KeyprobeError } from '../errors.js';
import { refuseInputAsOutput, writeOutputFile } from '../output-file.js';
import type { RunOptions } from '../profiling/options.js';
import { type Format, formatOfPath, formats } from '../reports/formats.js';
import { exitCodeOf } from '../result/exit-code.js';
import type { Report } from '../result/report.js';
import { type RunFlags, toRunOptions } from './options.js';
import { print, tell } from './status.js';

export interface ReportFlags extends RunFlags {
  readonly format?: Format;
  readonly output?: string;
}

export function addReportOptions(command: Command): Command {
  return command
    .addOption(new Option('--format <format>', 'how to render the result (default: table)').choices(formats))
    .option('-o, --output <file>', 'write the result to a file, whose extension picks the format');
}

function faultsOf({ tables, errors = [] }: Report): string[] {
  const failed = tables.filter(({ verdict }) => verdict === 'error');
  return [...failed.map(({ name, reason }) => (tables.length > 1 ? `${name}: ${reason}` : `${reason}`)), ...errors];
}

/** An extension that names no format may be a slip that would replace a spec or a database with a report. */
function formatOf({ format, output }: ReportFlags): Format {
  const chosen = format ?? (output === undefined || extname(output) === '' ? 'table' : formatOfPath(output));
  if (chosen) return chosen;
  throw new KeyprobeError(
    `${output} names no report format. End it in .txt, .json, .md, .html or .xml, or give --format. To write a spec, run "keyprobe spec".`,
  );
}

async function deliver(report: Report, format: Format, output: string | undefined): Promise<void> {
  const { renderReport } = await import('../reports/render.js');
  if (output !== undefined) {
    await writeOutputFile(output, await renderReport(report, format));
    tell(`Wrote ${output}.`);
    return;
  }
  const onlyFaults = report.tables.every(({ verdict }) => verdict === 'error');
  if (format === 'table' && onlyFaults && report.tables.length > 0) return;
  const { isTTY, columns } = process.stdout;
  const color = isTTY && !process.env.NO_COLOR && process.stdout.hasColors();
  print(await renderReport(report, format, { width: isTTY ? columns || undefined : undefined, color }));
}

/** Runs a command that gives a report, writes the report where the flags say, and sets the exit code. */
export async function runReport(
  flags: ReportFlags,
  inputs: readonly (string | undefined)[],
  work: (options: RunOptions) => Promise<Report>,
): Promise<void> {
  const { output } = flags;
  const format = formatOf(flags);
  const read = [flags.db, ...inputs].filter((path) => path !== undefined);
  const guardInputs = async (): Promise<void> => (output === undefined ? undefined : refuseInputAsOutput(output, read));
  await guardInputs();
  const report = await work({ ...toRunOptions(flags), onFiles: async (paths) => void read.push(...paths) });
  // A file that could not be read is an input too.
  read.push(...report.tables.flatMap(({ source }) => source ?? []));
  await guardInputs();
  await deliver(report, format, output);
  for (const fault of faultsOf(report)) tell(`keyprobe: ${fault}`);
  process.exitCode = exitCodeOf(report);
}
