import { forEach, runJob } from './job.js';

await runJob(async ({ engine, tables, concurrency }, run) => {
  const estimate = engine === 'trino' ? 'approx_distinct' : 'approx_count_distinct';
  const found = {};
  await forEach(tables, concurrency, async ({ name, relation, columns, key }) => {
    const statistics = columns.flatMap((c) => ['count', estimate, 'min', 'max'].map((f) => `${f}(${c.name})`));
    const [[rows]] = await run(`select count(*), ${statistics.join(', ')} from ${relation}`);
    const [[distinct]] = await run(`select count(*) from (select distinct ${key.join(', ')} from ${relation}) d`);
    found[name] = { rows: Number(rows), unique: Number(rows) === Number(distinct) };
  });
  return { found };
});
