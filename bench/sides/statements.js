import { runJob } from './job.js';

await runJob(async ({ statements }, run) => {
  const started = performance.now();
  let rows;
  for (const sql of statements) rows = await run(sql);
  return { rows, querySeconds: (performance.now() - started) / 1000 };
});
