import { queryText } from '../../dialects/modelling/standard.js';
import { messageOf } from '../../errors.js';
import type { Site } from '../session.js';
import { parenthesised, select } from '../sql/layout.js';
import { type Step, statementsOf, type Write } from '../sql/publish.js';

/** Each batch writes whole partitions, so one that is overwritten is still replaced in one step. */
async function writeInBatches(site: Site, write: Write, partition: string): Promise<void> {
  const { dialect, run } = site;
  const size = dialect.partitionLimit?.count ?? 1;
  const from = `from ${parenthesised(write.query.select)} keyprobe_batch`;
  const value = `coalesce(${dialect.text(dialect.name(partition))}, '')`;
  const listed = await run(queryText({ ...write.query, select: select([`distinct ${value}`], from, 'order by 1') }));
  for (let start = 0; start < listed.length; start += size) {
    const values = listed.slice(start, start + size).map(([text]) => dialect.string(text ?? ''));
    const query = { ...write.query, select: select(['*'], from, `where ${value} in (${values.join(', ')})`) };
    for (const sql of statementsOf(dialect, { ...write, query })) await run(sql);
  }
}

/** The limit is a server's setting that no client can read. A statement that passes it writes nothing. */
export function passesPartitionLimit({ dialect }: Site, error: unknown): boolean {
  return dialect.partitionLimit?.error.test(messageOf(error)) ?? false;
}

export async function runSteps(site: Site, steps: readonly Step[]): Promise<void> {
  for (const step of steps) {
    try {
      for (const sql of statementsOf(site.dialect, step)) await site.run(sql);
    } catch (error) {
      if (typeof step === 'string' || !step.shape.partition || !passesPartitionLimit(site, error)) throw error;
      await writeInBatches(site, step, step.shape.partition);
    }
  }
}
