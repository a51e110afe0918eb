import { forEach, runJob } from './job.js';

function* combinations(names, size) {
  if (size === 0) yield [];
  for (let index = 0; size > 0 && index < names.length; index++) {
    for (const rest of combinations(names.slice(index + 1), size - 1)) yield [names[index], ...rest];
  }
}

await runJob(async ({ engine, tables, concurrency }, run) => {
  const asText = (name) => `cast(${name} as ${engine === 'spark' ? 'string' : 'varchar'})`;
  const found = {};
  for (const { name, relation, columns } of tables) {
    const all = columns.map((column) => column.name);
    const [[rows, ...filled]] = await run(`select count(*), ${all.map((c) => `count(${c})`).join()} from ${relation}`);
    const nullFree = all.filter((_, index) => filled[index] === rows);
    const keys = [];
    for (let size = 1; size <= nullFree.length && keys.length === 0; size++) {
      await forEach(combinations(nullFree, size), concurrency, async (candidate) => {
        const joined = `concat(${candidate.map((column) => `${asText(column)}, '|'`).join(', ')})`;
        const [[distinct]] = await run(`select count(distinct ${joined}) from ${relation}`);
        if (distinct === rows) keys.push(candidate);
      });
    }
    found[name] = keys;
  }
  return { found };
});
