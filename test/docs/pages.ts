import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { root } from '../support/cli.js';

export const docsPages = readdirSync(join(root, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

export const readPage = (page) => readFileSync(join(root, page), 'utf8');

export const tokensOf = (page) => new MarkdownIt({ html: true }).parse(readPage(page), {});

/** A page's fenced blocks in order, each with its language as `info`. */
export const blocksOf = (page) => tokensOf(page).filter(({ type }) => type === 'fence');

export const withoutTimes = (output) => output.replace(/\d+(\.\d+)? s\b/g, 'TIME');
