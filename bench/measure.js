import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const secondsToWindDown = 10;

export const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

export const node = (...args) => ({
  command: process.execPath,
  args: ['--import', new URL('sides/usage.js', import.meta.url).href, ...args],
});

/** A script in sides/, which reads its job from stdin. */
export const side = (name, job) => ({ ...node(pathOf(`sides/${name}.js`)), input: JSON.stringify(job) });

/** The built command. Its exit 1 is an answer: a key that fails. */
export const keyprobe = (...args) => ({ ...node(pathOf('../bin/keyprobe.js'), ...args), answers: [0, 1] });

export const dbFlags = ({ db }) => (db ? ['--db', db] : []);

async function runOnce({ command, args, input, answers = [0], printsJson = true }, capSeconds) {
  const started = performance.now();
  const child = spawn(command, args, {
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    env: { ...process.env, KEYPROBE_DB: '' },
  });
  child.stdin.end(input);
  let capped = false;
  const interrupt = () => {
    capped = true;
    // Python holds an interrupt back while native code runs, and has no query on a server to cancel.
    child.kill(command === process.execPath ? 'SIGINT' : 'SIGKILL');
  };
  const timers = [
    setTimeout(interrupt, capSeconds * 1000),
    setTimeout(() => child.kill('SIGKILL'), (capSeconds + secondsToWindDown) * 1000),
  ];
  const exited = new Promise((resolve, reject) => child.on('exit', resolve).on('error', reject));
  const [status, stdout, stderr, usage] = await Promise.all([exited, ...child.stdio.slice(1).map(text)]).finally(() =>
    timers.forEach(clearTimeout),
  );
  const seconds = (performance.now() - started) / 1000;
  const memory = usage ? JSON.parse(usage) : {};
  if (capped) return { seconds: capSeconds, capped, ...memory };
  if (!answers.includes(status)) return { failure: `exit ${status}: ${(stderr || stdout).trim().slice(0, 1500)}` };
  return { seconds, ...memory, output: printsJson ? JSON.parse(stdout) : stdout };
}

/**
 * Runs whole processes in turns, so that a drift in the machine's speed falls on all alike, and gives each one's
 * median run. A process that fails or reaches the cap is not run again.
 */
export async function measure(processes, { repeats, cap }) {
  const runs = processes.map(() => []);
  const ended = (run) => run.capped || run.failure;
  for (let round = 0; round < repeats; round++) {
    for (const [index, subject] of processes.entries()) {
      if (runs[index].some(ended)) continue;
      await subject.prepare?.();
      runs[index].push(await runOnce(subject, cap));
    }
  }
  return runs.map((all) => all.find(ended) ?? all.toSorted((a, b) => a.seconds - b.seconds)[all.length >> 1]);
}
