import { mkdir, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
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

/** Writes the whole file or leaves the old one as it was. */
export async function writeOutputFile(path: string, content: string): Promise<void> {
  const { default: writeAtomically } = await import('write-file-atomic');
  try {
    await mkdir(dirname(path), { recursive: true });
    // Renaming onto a device or a pipe, such as /dev/stdout, would replace it.
    const existing = await stat(path).catch(() => undefined);
    await (existing && !existing.isFile() ? writeFile(path, content) : writeAtomically(path, content));
  } catch (error) {
    throw new KeyprobeError(`Cannot write ${path} (${messageOf(error)}). Check the folder's rights and free space.`);
  }
}
