import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** Starts the built command. `done` gives its exit code and output. */
export function startKeyprobe(args, { env = {}, cwd = root } = {}) {
  const child = spawn(process.execPath, [join(root, 'bin/keyprobe.js'), ...args], {
    cwd,
    env: { ...process.env, KEYPROBE_DB: '', KEYPROBE_PASSWORD: '', KEYPROBE_TOKEN: '', ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  const done = new Promise((resolve) => child.on('close', (status) => resolve({ status, ...output })));
  return { child, done };
}

export const keyprobe = (args, options = {}) => startKeyprobe(args, options).done;

/** A folder that is removed when the current test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'keyprobe-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
