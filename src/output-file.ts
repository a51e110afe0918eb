import { mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { KeyprobeError, messageOf } from './errors.js';

/** Refuses an output path that is one of the inputs, under any spelling or link. */
export async function refuseInputAsOutput(output: string, inputs: readonly string[]): Promise<void> {
  const identity = (path: string): Promise<string | undefined> =>
    stat(path, { bigint: true }).then(
      ({ dev, ino }) => `${dev}:${ino}`,
      () => undefined,
    );
  const target = await identity(output);
  if (target !== undefined && (await Promise.all(inputs.map(identity))).includes(target)) {
    throw new KeyprobeError(`${output} is an input of this run, so it is not overwritten. Choose another output path.`);
  }
}

async function replaceFile(path: string, content: string, mode: number | undefined): Promise<void> {
  const draft = join(dirname(path), `.${basename(path)}.${process.pid}.tmp`);
  try {
    await writeFile(draft, content, { flag: 'wx', flush: true, mode });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Writes the whole file or leaves the old one as it was. */
export async function writeOutputFile(path: string, content: string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    const existing = await stat(path).catch(() => undefined);
    // Renaming onto a device or a pipe, such as /dev/stdout, would replace it.
    if (existing && !existing.isFile()) await writeFile(path, content);
    else await replaceFile(existing ? await realpath(path) : path, content, existing?.mode);
  } catch (error) {
    throw new KeyprobeError(`Cannot write ${path} (${messageOf(error)}). Check the folder's rights and free space.`);
  }
}
