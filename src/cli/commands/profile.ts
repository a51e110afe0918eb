import { type Command, InvalidArgumentError } from 'commander';
import { KeyprobeError } from '../../errors.js';
import { addExamples, addRunOptions, parseTable } from '../options.js';
import { addReportOptions, type ReportFlags, runReport } from '../report-output.js';

interface ProfileFlags extends ReportFlags {
  readonly all?: boolean;
  readonly tolerance?: number;
  readonly baseline?: string;
}

function parseShare(text: string): number {
  const share = text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text);
  if (!(share >= 0 && share < 1)) throw new InvalidArgumentError('Give a share of rows below 1, such as 0.02 or 2%.');
  return share;
}

async function runProfile(tables: string[], flags: ProfileFlags): Promise<void> {
  if (tables.length === 0 && !flags.db) {
    throw new KeyprobeError('Nothing to profile. Name a file or a folder, or a warehouse with --db.');
  }
  await runReport(flags, [...tables, flags.baseline], async (options) => {
    const { profile } = await import('../../profiling/profile.js');
    const baseline =
      flags.baseline === undefined
        ? undefined
        : await (await import('../../result/read-report.js')).readReport(flags.baseline);
    return profile({ ...options, tables, all: flags.all, tolerance: flags.tolerance, baseline });
  });
}

export function addProfileCommand(program: Command): void {
  const command = program
    .command('profile')
    .description("find and prove each table's key, and the links between tables")
    .argument(
      '[tables...]',
      'files and folders or, with --db, tables and patterns (default: the whole schema)',
      parseTable,
    )
    .option('--all', 'also list every minimal key')
    .option('--tolerance <share>', 'the share of rows that may spoil an evident key (default: 5%)', parseShare)
    .option('--baseline <report>', 'report drift from an earlier JSON report; exit 1 if a key or link broke')
    .action(runProfile);
  addExamples(addReportOptions(addRunOptions(command)), [
    'keyprobe profile orders.csv',
    'keyprobe profile exports/ -o report.html',
    'keyprobe profile --db trino://me@host:8080/hive/ods orders customers',
    "keyprobe profile --db shop.duckdb 'ods_*' --format json",
    'keyprobe profile lineitem.parquet --all',
  ]);
}
