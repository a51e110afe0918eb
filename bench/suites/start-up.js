import { placeTables } from '../engines.js';
import { smallTable } from '../inputs.js';
import { keyprobe, measure, node, side } from '../measure.js';

export const startUp = {
  engines: ['duckdb'],
  inputs: [{ name: 'small' }],
  async *run(_, settings) {
    const placed = await placeTables({ ...settings, files: 'csv' }, [smallTable]);
    const sides = [
      { ...node('--eval', ''), printsJson: false },
      { ...keyprobe('--help'), printsJson: false },
      side('statements', { engine: 'duckdb', statements: ['select 1'] }),
      { ...keyprobe('profile', ...placed.sources), printsJson: false },
    ];
    const [bare, help, opened, profiled] = await measure(sides, { ...settings, repeats: settings.repeats * 5 });
    const bareNode = { side: 'bare Node', run: bare };
    const bareDuckDb = { side: 'bare DuckDB', run: opened };
    yield* [bareNode, { side: '--help', run: help, base: bareNode }];
    yield* [bareDuckDb, { side: 'profile', run: profiled, base: bareDuckDb }];
  },
};
