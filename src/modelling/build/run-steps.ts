import { queryText } from '../../dialects/modelling/standard.js';
import { messageOf } from '../../errors.js';
import type { Site } from '../session.js';
import { parenthesised, select } from '../sql/layout.js';
import { type Step, statementsOf, type Write } from '../sql/publish.js';

/** Each batch writes whole partitions, so one that is overwritten is still replaced in one step. */
async function writeInBatches(site: Site, write: Write, partition: string, size: number): Promise<void> {
  const { dialect, run } = site;
  const from = `from ${parenthesised(write.query.select)} keyprobe_batch`;
  const value = `coalesce(${dialect.text(dialect.name(partition))}, '')`;
  const listed = await run(queryText({ ...write.query, select: select([`distinct ${value}`], from, 'order by 1') }));
  for (let start = 0; start < listed.length; start += size) {
    const values = listed.slice(start, start + size).map(([text]) => dialect.string(text ?? ''));
    const query = { ...write.query, select: select(['*'], from, `where ${value} in (${values.join(', ')})`) };
    for (const sql of statementsOf(dialect, { ...write, query })) await run(sql);
  }
}

export async function runSteps(site: Site, steps: readonly Step[]): Promise<void> {
  const limit = site.dialect.partitionLimit;
  for (const step of steps) {
    try {
      for (const sql of statementsOf(site.dialect, step)) await site.run(sql);
    } catch (error) {
      // The limit is a server's setting that no client can read, and an INSERT that passes it writes nothing.
      if (typeof step === 'string' || !step.shape.partition || !limit?.error.test(messageOf(error))) throw error;
      await writeInBatches(site, step, step.shape.partition, limit.count);
    }
  }
}
