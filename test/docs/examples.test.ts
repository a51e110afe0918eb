import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { connect } from '../../src/connectors/connect.js';
import { keyprobe, root, scratchFolder } from '../support/cli.js';
import { blocksOf, readPage, withoutTimes } from './pages.js';

/** Runs a block as a reader's shell would, with `keyprobe` on the PATH, and tells the folder that it ends in. */
function runShell(script, cwd) {
  const tools = scratchFolder();
  writeFileSync(join(tools, 'keyprobe'), '#!/bin/sh\nexec node "$ENTRY" "$@"\n', { mode: 0o755 });
  const PATH = [tools, dirname(process.execPath), process.env.PATH].join(delimiter);
  const { status, output } = spawnSync('sh', ['-ec', `exec 2>&1; trap 'pwd >&3' EXIT\n${script}`], {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, PATH, ENTRY: join(root, 'bin/keyprobe.js'), KEYPROBE_DB: '' },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  return { status, text: output[1], cwd: output[3].trim() };
}

/** A line of `...` stands for any lines. */
function expectShown(output, shown) {
  const parts = withoutTimes(shown)
    .split(/^\.\.\.\n/m)
    .map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  expect(withoutTimes(output)).toMatch(new RegExp(`^${parts.join('(?:.*\n)*')}$`));
}

function applyDiff(path, diff) {
  const side = (dropped) => diff.replace(dropped, '').replace(/^./gm, '');
  const [before, after] = [side(/^\+.*\n/gm), side(/^-.*\n/gm)];
  const text = readFileSync(path, 'utf8');
  expect(text).toContain(before);
  writeFileSync(path, text.replace(before, after));
}

async function asTableRows(db, sql) {
  const connection = await connect({ db });
  try {
    return (await connection.query(sql)).rows.map((row) => `| ${row.join(' | ')} |\n`).join('');
  } finally {
    await connection.close();
  }
}

test('the walk-through does what it shows', async () => {
  const page = 'docs/walkthrough.md';
  let last = { cwd: scratchFolder() };
  cpSync(join(root, 'fixtures'), join(last.cwd, 'fixtures'), { recursive: true });
  const steps = {
    sh(script) {
      last = runShell(script, last.cwd);
      expect(last.status, `${script}${last.text}`).toBe(Number(/# exits (\d)/.exec(script)?.[1] ?? 0));
    },
    text: (shown) => expectShown(last.text, shown),
    diff: (diff) => applyDiff(join(last.cwd, 'model.yaml'), diff),
    sql: async (sql) =>
      expect(readPage(page)).toContain(`--- |\n${await asTableRows(join(last.cwd, 'dwd.duckdb'), sql)}\n`),
  };
  const blocks = blocksOf(page);
  expect(new Set(blocks.map(({ info }) => info))).toEqual(new Set(Object.keys(steps)));
  for (const { info, content } of blocks) await steps[info](content);
});

test("the library's example prints what it shows", () => {
  const [example, shown] = blocksOf('docs/library.md');
  const folder = scratchFolder();
  cpSync(join(root, 'fixtures/shop'), join(folder, 'exports'), { recursive: true });
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(root, join(folder, 'node_modules/keyprobe'));
  writeFileSync(join(folder, 'example.mjs'), example.content);
  expect(runShell('node example.mjs', folder)).toMatchObject({ status: 0, text: shown.content });
});

test("the README's first command gives the verdict that it shows", async () => {
  const blocks = blocksOf('README.md');
  const [args] = /(?<=node bin\/keyprobe\.js ).*?(?= +#)/.exec(blocks[0].content);
  const [verdict] = (await keyprobe(args.split(' '))).stdout.split('\n');
  expect(blocks.find(({ info }) => info === 'text').content.split('\n')[0]).toBe(verdict);
});
