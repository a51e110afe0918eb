import { type Command, Option } from 'commander';
import { KeyprobeError } from '../../errors.js';
import { addExamples, addRunOptions, parseTable } from '../options.js';
import { addReportOptions, type ReportFlags, runReport } from '../report-output.js';

interface CheckFlags extends ReportFlags {
  readonly key?: string[];
  readonly spec?: string;
}

/** Names between commas. One that holds a comma, or starts or ends with a space, stands in double quotes. */
function parseColumns(text: string, earlier: string[] = []): string[] {
  const names = [...text.matchAll(/\s*"((?:[^"]|"")*)"\s*(?=,|$)|[^,]+/g)].map(
    ([plain, quoted]) => quoted?.replaceAll('""', '"') ?? plain.trim(),
  );
  return [...earlier, ...names.filter(Boolean)];
}

async function runCheck(tables: string[], flags: CheckFlags): Promise<void> {
  const { key, spec } = flags;
  if (spec !== undefined && tables.length === 0) {
    await runReport(flags, [spec], async (options) =>
      (await import('../../spec/check-spec.js')).checkSpec(spec, options),
    );
  } else if (key !== undefined && tables.length > 0) {
    await runReport(flags, tables, async (options) =>
      (await import('../../profiling/check.js')).check({ ...options, tables, key }),
    );
  } else {
    throw new KeyprobeError('Name a table and its key, as in "check orders.csv --key order_id", or give --spec alone.');
  }
}

export function addCheckCommand(program: Command): void {
  const command = program
    .command('check')
    .description('test a claimed key, or every key and link of a spec; exit 1 if one fails')
    .argument('[tables...]', 'files and folders or, with --db, tables and patterns', parseTable)
    .option('--key <columns>', "the key's columns, between commas", parseColumns)
    .addOption(new Option('--spec <file>', 'test the keys and foreign keys of a model spec').conflicts('key'))
    .action(runCheck);
  addExamples(addReportOptions(addRunOptions(command)), [
    'keyprobe check orders.csv --key order_id,line_no',
    'keyprobe check --db hive://me@host:10000/ods customers --key customer_id,dt --last 30',
    'keyprobe check --spec model.yaml -o junit.xml',
  ]);
}
