import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A private folder for spilled rows and converted files. */
export interface ScratchFolder {
  readonly path: string;
  /** A path in it that nothing else has. */
  newFile(extension: string): string;
  remove(): void;
}

const open = new Set<ScratchFolder>();

function removeAll(): void {
  for (const folder of open) folder.remove();
}

export function createScratchFolder(): ScratchFolder {
  const path = join(tmpdir(), `keyprobe-${randomUUID()}`);
  mkdirSync(path, { mode: 0o700 });
  let files = 0;
  const folder: ScratchFolder = {
    path,
    newFile: (extension) => join(path, `${++files}${extension}`),
    remove() {
      rmSync(path, { recursive: true, force: true });
      open.delete(folder);
      if (open.size === 0) process.off('exit', removeAll);
    },
  };
  if (open.size === 0) process.on('exit', removeAll);
  open.add(folder);
  return folder;
}
