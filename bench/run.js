import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { openCache } from './cache.js';
import { engineNames, onServer, serverUrl } from './engines.js';
import { build } from './suites/build.js';
import { hashedKeys } from './suites/hashed-keys.js';
import { all, check, profile, scale } from './suites/keys.js';
import { startUp } from './suites/start-up.js';
import { printHeading, printRow } from './table.js';

const suites = { 'start-up': startUp, profile, check, all, build, scale, 'hashed-keys': hashedKeys };
const inputNames = [...new Set(Object.values(suites).flatMap(({ inputs }) => inputs.map(({ name }) => name)))];

const atLeast = (least) => (text) => {
  if (!(Number(text) >= least)) throw new InvalidArgumentError(`Give a number of ${least} or more.`);
  return Number(text);
};

const someOf = (flag, names) =>
  new Option(`--${flag} <names>`, `any of ${names.join(', ')}, joined by commas`).argParser((text) => {
    if (text.split(',').every((name) => names.includes(name))) return text.split(',');
    throw new InvalidArgumentError(`Choose among ${names.join(', ')}.`);
  });

const cacheHome = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
const command = new Command('node bench/run.js')
  .description('Runs keyprobe beside its baselines, and prints a Markdown table as results come.')
  .addOption(someOf('suite', Object.keys(suites)))
  .addOption(someOf('engine', engineNames))
  .addOption(someOf('input', inputNames))
  .option('--scale <factor>', "the inputs' size: at 1, lineitem has 6 million rows", atLeast(0.01), 1)
  .option('--repeats <n>', 'runs of each side, of which the median counts', atLeast(1), 3)
  .option('--cap <seconds>', 'stop any side after this long', atLeast(1), 600)
  .option('--baseline-cap <seconds>', 'stop level by level and HPIValid after this long; 0 skips them', atLeast(0), 300)
  .option('--concurrency <n>', 'queries at once, on every side', atLeast(1), 2)
  .option('--no-library', 'leave out the run of profile through the library')
  .addOption(new Option('--files <format>', 'what DuckDB reads').choices(['parquet', 'csv']).default('parquet'))
  .option('--cache <folder>', 'where generated inputs are kept', join(cacheHome, 'keyprobe', 'bench'))
  .parse();
const options = command.opts();

const reachable = (engine) => engine === 'duckdb' || serverUrl(engine);
const engines = options.engine ?? engineNames.filter(reachable);
for (const engine of engines.filter((name) => !reachable(name))) {
  command.error(`KEYPROBE_TEST_${engine.toUpperCase()} is not set. docs/benchmarks.md says how to start the servers.`);
}

async function describeServer(engine) {
  const [[version]] = (await onServer(engine, ['select version()'])).rows;
  return `${engine} ${version.split(' ')[0]}`;
}

const cases = (options.suite ?? Object.keys(suites)).flatMap((name) =>
  engines
    .filter((engine) => suites[name].engines?.includes(engine) ?? true)
    .flatMap((engine) => suites[name].inputs.map((input) => ({ name, engine, input })))
    .filter(({ input }) => options.input?.includes(input.name) ?? true),
);
if (cases.length === 0) command.error('No benchmark has that suite, engine and input. Leave one of the filters out.');

const cache = openCache(resolve(options.cache), options.scale);
printHeading(options, await Promise.all(engines.filter((engine) => engine !== 'duckdb').map(describeServer)));
for (const { name, engine, input } of cases) {
  const print = (row) => printRow(name, engine, { input: input.name, ...row });
  try {
    for await (const row of suites[name].run(input, { ...options, engine, cache })) print(row);
  } catch (error) {
    print({ side: 'set-up', run: { failure: error.message } });
  }
}
