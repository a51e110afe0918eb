import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { messageOf } from '../errors.js';
import { addBuildCommand } from './commands/build.js';
import { addCheckCommand } from './commands/check.js';
import { addGenerateCommand } from './commands/generate.js';
import { addProfileCommand } from './commands/profile.js';
import { addSpecCommand } from './commands/spec.js';
import { interruptedExit, wasInterrupted } from './interruption.js';
import { addExamples } from './options.js';
import { clearProgress, tell } from './status.js';

const failedExit = 2;

function createProgram(): Command {
  const { version, description } = createRequire(import.meta.url)('../../package.json');
  const program = new Command('keyprobe')
    .description(description)
    .version(version)
    .exitOverride()
    .configureOutput({
      // The value of a mistyped option may be a secret.
      outputError: (text) => tell(text.replace(/^(error: unknown option '[^=']+)=.*'/, "$1'").trimEnd()),
    });
  for (const add of [addProfileCommand, addCheckCommand, addSpecCommand, addGenerateCommand, addBuildCommand])
    add(program);
  return addExamples(program, [
    'keyprobe profile orders.csv',
    'keyprobe check orders.csv --key order_id,line_no',
    'keyprobe spec exports/ -o model.yaml',
    'keyprobe build model.yaml --into dwd.duckdb',
  ]);
}

function survivePipes(): void {
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` that has seen enough is no fault.
    if (error.code === 'EPIPE') return;
    tell(`keyprobe: Cannot write the result (${error.message}). Check the free space where it goes.`);
    process.exit(failedExit);
  });
}

/** Runs a command line. A command sets `process.exitCode` for its findings; failures are turned into one here. */
export async function main(argv: readonly string[]): Promise<void> {
  survivePipes();
  try {
    await createProgram().parseAsync(argv);
  } catch (error) {
    if (!(error instanceof CommanderError)) tell(`keyprobe: ${messageOf(error)}`);
    const usesSetting = process.env.KEYPROBE_DB && !argv.some((argument) => /^--db(=|$)/.test(argument));
    if (usesSetting && /^There is no (table|schema|catalog)/.test(messageOf(error)))
      tell("KEYPROBE_DB is set. To read files, add --db ''.");
    if (process.env.KEYPROBE_DEBUG && error instanceof Error) tell(error.stack ?? '');
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : failedExit;
  }
  clearProgress();
  if (wasInterrupted()) process.exitCode = interruptedExit;
}
