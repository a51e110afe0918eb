import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ConnectOptions } from '../connectors/connection.js';
import { KeyprobeError } from '../errors.js';
import type { RunOptions } from '../profiling/options.js';
import { interruption } from './interruption.js';
import { showProgress, showSql } from './status.js';

export type ConnectionFlags = Pick<ConnectOptions, 'db' | 'encoding' | 'sheet' | 'memoryLimit'>;

export interface RunFlags extends ConnectionFlags {
  readonly where?: string;
  readonly last?: number | 'all';
  readonly concurrency?: number;
  readonly timeout?: number;
  readonly maxQueries?: number;
  readonly values: boolean;
  readonly showSql?: boolean;
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number of 1 or more.');
  return Number(text);
}

const secondsPerUnit: Readonly<Record<string, number>> = { ms: 0.001, s: 1, m: 60, h: 3600 };

export function parseDuration(text: string): number {
  const [, amount, unit = 's'] = /^(\d*\.?\d+)\s*(ms|s|m|h)?$/.exec(text) ?? [];
  const seconds = Number(amount) * (secondsPerUnit[unit] ?? 1);
  if (!(seconds > 0)) throw new InvalidArgumentError('Give a time such as 90, 30s, 10m or 2h.');
  return seconds;
}

export function addConnectionOptions(command: Command): Command {
  return command
    .addOption(new Option('--db <url>', 'a trino://, hive:// or JDBC URL, or a .duckdb file').env('KEYPROBE_DB'))
    .option('--encoding <name>', 'the encoding of text files, such as gbk or windows-1252')
    .option('--sheet <name>', 'the sheet of an xlsx file')
    .option('--memory-limit <size>', "cap embedded DuckDB's memory, such as 2GB; past it, it spills to disk");
}

/** The connection, scope and limits of a command that probes. */
export function addRunOptions(command: Command): Command {
  return addConnectionOptions(command)
    .option('--where <sql>', 'read only the rows that pass this filter')
    .option('--last <n|all>', 'read only the newest partitions', (text) => (text === 'all' ? text : parseCount(text)))
    .option('--concurrency <n>', 'queries at once, across all tables', parseCount)
    .option('--timeout <time>', 'stop after this long, such as 90, 30s or 10m', parseDuration)
    .option('--max-queries <n>', 'stop after this many queries', parseCount)
    .option('--no-values', 'leave every data value out')
    .option('--show-sql', 'print each query to stderr');
}

/** A URL given in place of a table would be repeated in an error, password and all. */
export function parseTable(table: string, earlier: string[] = []): string[] {
  if (/^(jdbc:|(trino|hive2?):\/)/i.test(table))
    throw new KeyprobeError("A server's URL goes after --db, and the tables after that.");
  return [...earlier, table];
}

export function addExamples(command: Command, examples: readonly string[]): Command {
  return command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`);
}

async function askPassword(user: string): Promise<string> {
  const { default: prompt } = await import('@inquirer/password');
  return prompt({ message: `Password for ${user}:` }, { output: process.stderr });
}

export function toConnectOptions({ db, encoding, sheet, memoryLimit }: ConnectionFlags): ConnectOptions {
  return {
    db: db || undefined,
    encoding,
    sheet,
    memoryLimit,
    password: process.env.KEYPROBE_PASSWORD || undefined,
    token: process.env.KEYPROBE_TOKEN || undefined,
    askPassword: process.stdin.isTTY && process.stderr.isTTY ? askPassword : undefined,
    signal: interruption(),
  };
}

export function toRunOptions(flags: RunFlags): RunOptions {
  const { where, last, concurrency, maxQueries, values } = flags;
  return {
    ...toConnectOptions(flags),
    where,
    last,
    concurrency,
    maxQueries,
    values,
    timeoutSeconds: flags.timeout,
    onSql: flags.showSql ? showSql : undefined,
    onProgress: ({ tablesDone, tables, queries, activity }) =>
      showProgress(`${tables > 1 ? `${tablesDone}/${tables} tables, ` : ''}query ${queries}: ${activity}`),
  };
}
