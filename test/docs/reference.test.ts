import { expect, test } from 'vitest';
import * as library from '../../src/index.js';
import { verdict } from '../../src/result/report-schema.js';
import { keyprobe } from '../support/cli.js';
import { readPage } from './pages.js';

const matches = (text, pattern) => [...new Set(text.match(pattern))].sort();

test('commands.md has every command and option, and no option that is gone', async () => {
  const page = readPage('docs/commands.md');
  const { stdout: overview } = await keyprobe(['--help']);
  const commands = matches(overview, /(?<=^ {2})\w+(?= \[options\])/gm);
  expect(commands).toContain('profile');
  const optionsIn = (help) => matches(help, /(?<=^ {2}(-\w, )?)--[a-z-]+/gm);
  const documentedIn = (text) => matches(text, /(?<=`)--[a-z-]+/g);
  const sections = page.split(/^## /m);
  const offered = optionsIn(overview);
  for (const command of commands) {
    const options = optionsIn((await keyprobe([command, '--help'])).stdout);
    const own = sections.filter((section) => new RegExp(`^(# Commands|Shared options|${command})\n`).test(section));
    expect(own, command).toHaveLength(3);
    expect(documentedIn(own.join('')), command).toEqual(expect.arrayContaining(options));
    offered.push(...options);
  }
  expect(offered).toEqual(expect.arrayContaining(documentedIn(page)));
});

test('commands.md has every verdict', () => {
  for (const name of verdict.options) expect(readPage('docs/commands.md')).toContain(`| \`${name}\` |`);
});

test('library.md has every export', () => {
  for (const name of Object.keys(library)) expect(readPage('docs/library.md')).toMatch(new RegExp(`\`${name}[(\`]`));
});
