import { join } from 'node:path';
import { type Command, Option } from 'commander';
import type { GenerateOptions } from '../../modelling/generate/generate.js';
import { addConnectionOptions, addExamples, type ConnectionFlags, toConnectOptions } from '../options.js';
import { print, tell } from '../status.js';

type GenerateFlags = ConnectionFlags & Pick<GenerateOptions, 'dialect' | 'into' | 'tableFormat' | 'output' | 'dbt'>;

async function runGenerate(spec: string, flags: GenerateFlags): Promise<void> {
  const { generate } = await import('../../modelling/generate/generate.js');
  const { output } = flags;
  const { files, notes } = await generate({ ...flags, ...toConnectOptions(flags), spec });
  for (const note of notes) tell(note);
  if (output === undefined) print(files.map(({ path, content }) => `-- ${path}\n${content}`).join('\n'));
  else for (const { path } of files) tell(`Wrote ${join(output, path)}`);
}

export function addGenerateCommand(program: Command): void {
  const command = program
    .command('generate')
    .description("write the SQL that builds a spec's tables, to run by hand or from a scheduler")
    .argument('<spec>', 'the model spec')
    .addOption(
      new Option('--dialect <engine>', 'the engine to write for')
        .choices(['duckdb', 'trino', 'hive', 'spark'])
        .default('duckdb'),
    )
    .option('-o, --output <folder>', 'where to write the files; without it, they go to stdout')
    .option(
      '--into <schema>',
      'the schema of the built tables, on Trino also catalog.schema (default: dwd; none on DuckDB)',
    )
    .addOption(new Option('--table-format <kind>', 'the kind of the Trino catalog').choices(['hive', 'iceberg']))
    .option('--dbt', 'write a dbt project, for dbt-duckdb or dbt-trino')
    .action(runGenerate);
  addExamples(addConnectionOptions(command), [
    'keyprobe generate model.yaml --dialect hive -o sql/',
    'keyprobe generate model.yaml --dialect trino --into lake.dwd --table-format iceberg -o sql/',
    'keyprobe generate model.yaml --dbt -o dwd_project/',
  ]);
}
