import { readFileSync } from 'node:fs';
import { withSession } from './session.js';

/** Runs a baseline on the job given on stdin, and prints its result. An interrupt cancels its queries. */
export async function runJob(work) {
  const job = JSON.parse(readFileSync(0, 'utf8'));
  const stop = new AbortController();
  process.on('SIGINT', () => stop.abort());
  console.log(JSON.stringify(await withSession(job, (run) => work(job, run), stop.signal)));
}

/** Calls `work` on each item, `concurrency` at a time. The items may be too many to list. */
export async function forEach(items, concurrency, work) {
  const shared = items[Symbol.iterator]();
  const worker = async () => {
    for (const item of shared) await work(item);
  };
  const outcomes = await Promise.allSettled(Array.from({ length: concurrency }, worker));
  const failure = outcomes.find(({ status }) => status === 'rejected');
  if (failure) throw failure.reason;
}
