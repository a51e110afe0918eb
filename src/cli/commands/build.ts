import { extname, resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { KeyprobeError } from '../../errors.js';
import type { BuildOptions } from '../../modelling/build/build.js';
import type { BuildReport, ModelReport } from '../../modelling/build/build-report.js';
import { refuseInputAsOutput, writeOutputFile } from '../../output-file.js';
import { printable } from '../../printable.js';
import { formatOfPath } from '../../reports/formats.js';
import { counted, formatCount } from '../../wording.js';
import {
  addConnectionOptions,
  addExamples,
  type ConnectionFlags,
  parseDuration,
  toConnectOptions,
} from '../options.js';
import { print, showProgress, showSql, tell } from '../status.js';

interface BuildFlags
  extends ConnectionFlags,
    Pick<BuildOptions, 'into' | 'date' | 'from' | 'to' | 'select' | 'fullRefresh'> {
  readonly format?: 'table' | 'json';
  readonly output?: string;
  readonly showSql?: boolean;
  readonly timeout?: number;
}

function describeModel({ name, status, rows = 0, loadedRows, changes }: ModelReport): string[] {
  if (status !== 'built') return [`${name}: ${status === 'failed' ? 'failed' : 'valid, but not published'}`];
  const loaded = loadedRows === rows ? '' : ` (${formatCount(loadedRows)} in this load)`;
  const kinds = [...new Set(changes.map(({ change }) => change))];
  const columnsOf = (kind: string): string =>
    changes.flatMap(({ change, column }) => (change === kind ? column : [])).join(', ');
  return [`${name}: ${counted(rows, 'row')}${loaded}`, ...kinds.map((kind) => `  columns ${kind}: ${columnsOf(kind)}`)];
}

function summarise({ status, models, into, cost }: BuildReport): string {
  const verdict =
    status === 'built'
      ? `Built ${counted(models.length, 'model')}, dim_date and dim_time in ${into} (${cost.seconds.toFixed(1)} s).`
      : `Nothing was published: ${into} is as it was.`;
  return `${[...models.flatMap(describeModel), verdict].map(printable).join('\n')}\n`;
}

/** Any other extension may be a slip that would replace a spec or a database with a report. */
function formatOf({ format, output = '' }: BuildFlags): 'table' | 'json' {
  const chosen = format ?? (extname(output) === '' ? 'table' : formatOfPath(output));
  if (chosen === 'table' || chosen === 'json') return chosen;
  throw new KeyprobeError(
    `${output} names no format of a build's report. End it in .txt or .json, or give --format. The tables go to --into.`,
  );
}

async function refuseOverwriting(output: string, spec: string, databases: readonly string[]): Promise<void> {
  const [{ readSpec }, { specFolder }] = await Promise.all([
    import('../../spec/read-spec.js'),
    import('../../spec/sources.js'),
  ]);
  const { models, calendar } = await readSpec(spec);
  const files = [...models.map(({ source }) => source), calendar?.file ?? ''].map((file) =>
    resolve(specFolder(spec), file),
  );
  await refuseInputAsOutput(output, [spec, ...databases, ...files]);
  if (databases.some((database) => resolve(database) === resolve(output))) {
    throw new KeyprobeError(`${output} is where the tables are built. Give the report another path.`);
  }
}

async function runBuild(spec: string, flags: BuildFlags, command: Command): Promise<void> {
  const { build } = await import('../../modelling/build/build.js');
  const { isDuckDbFile } = await import('../../modelling/destination.js');
  const { output, into } = flags;
  // KEYPROBE_DB is a default, which a build into a file has no use for.
  const db = command.getOptionValueSource('db') === 'env' && isDuckDbFile(into) ? undefined : flags.db;
  if (output !== undefined) await refuseOverwriting(output, spec, [db || into]);
  const format = formatOf(flags);
  const report = await build({
    ...flags,
    ...toConnectOptions({ ...flags, db }),
    spec,
    timeoutSeconds: flags.timeout,
    onSql: flags.showSql ? showSql : undefined,
    onProgress: showProgress,
  });
  const faults = report.models.flatMap((model) => model.faults);
  for (const line of [...report.warnings, ...faults.map(({ message }) => message)]) tell(line);
  const text = format === 'json' ? `${JSON.stringify(report, null, 2)}\n` : summarise(report);
  if (output !== undefined) await writeOutputFile(output, text);
  print(output === undefined ? text : summarise(report));
  if (faults.length > 0) process.exitCode = faults.some(({ kind }) => kind === 'value') ? 2 : 1;
}

export function addBuildCommand(program: Command): void {
  const command = program
    .command('build')
    .description("build a spec's tables: validate first, then publish, and keep the history")
    .argument('<spec>', 'the model spec')
    .requiredOption('--into <place>', 'a .duckdb file or, with --db, a schema (on Trino also catalog.schema)')
    .option('--date <day>', 'build only this load date, such as 2021-01-02')
    .option('--from <day>', 'the first load date to build')
    .option('--to <day>', 'the last load date to build')
    .option(
      '--select <models...>',
      'build only these models: names or patterns',
      (names: string, earlier: string[] = []) => [...earlier, ...names.split(',').map((name) => name.trim())],
    )
    .option('--full-refresh', 'drop the built rows, and with them the history that the sources no longer have')
    .addOption(new Option('--format <format>', 'the form of the report').choices(['table', 'json']))
    .option('-o, --output <file>', 'write the report to a file; .json picks JSON')
    .option('--timeout <time>', 'stop after this long, such as 90, 30s or 10m', parseDuration)
    .option('--show-sql', 'print each statement to stderr')
    .action(runBuild);
  addExamples(addConnectionOptions(command), [
    'keyprobe build model.yaml --into dwd.duckdb',
    'keyprobe build model.yaml --db hive://me@host:10000/ods --into dwd --date 2021-01-02',
    'keyprobe build model.yaml --db trino://me@host:8080/hive/ods --into iceberg.dwd --select fact_order',
  ]);
}
