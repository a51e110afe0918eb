import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { KeyprobeError, messageOf } from '../../errors.js';

/** A private folder for spilled rows and converted files. */
export interface ScratchFolder {
  /** Absent where the folder could not be made. Work that needs no disk goes on without it. */
  readonly spillPath?: string;
  /** A path in it that nothing has yet. */
  newPath(): string;
  remove(): void;
}

const endingSignals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const folders = new Set<string>();

function remove(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  folders.delete(folder);
  if (folders.size === 0) listen('off');
}

function removeAll(): void {
  for (const folder of folders) remove(folder);
}

/** A signal that nobody else handles ends Node without an `exit` event. */
function endOnSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 1) return;
  removeAll();
  process.kill(process.pid, signal);
}

function listen(how: 'prependListener' | 'off'): void {
  const events: NodeJS.EventEmitter = process;
  events[how]('exit', removeAll);
  for (const signal of endingSignals) events[how](signal, endOnSignal);
}

export function scratchFault(error: unknown): KeyprobeError {
  return new KeyprobeError(
    `Cannot write temporary files in ${tmpdir()} (${messageOf(error)}). Set TMPDIR to a writable folder with free space.`,
  );
}

export function createScratchFolder(): ScratchFolder {
  let folder: string;
  try {
    folder = mkdtempSync(resolve(tmpdir(), 'keyprobe-'));
  } catch (error) {
    return {
      newPath() {
        throw scratchFault(error);
      },
      remove() {},
    };
  }
  if (folders.size === 0) listen('prependListener');
  folders.add(folder);
  let paths = 0;
  return {
    spillPath: join(folder, 'spill'),
    newPath: () => join(folder, String(++paths)),
    remove: () => remove(folder),
  };
}
