import { stat } from 'node:fs/promises';
import { KeyprobeError, messageOf, RunStopped } from '../errors.js';
import { refuseInputAsOutput, writeOutputFile } from '../output-file.js';
import type { ProfileOptions } from '../profiling/options.js';
import type { Report } from '../result/report.js';
import { parseSpec, readSpecText } from './read-spec.js';
import { type SeededSpec, seedSpec } from './seed-spec.js';

export interface SpecOptions extends Omit<ProfileOptions, 'all' | 'baseline'> {
  /** The spec to write or update. Without it, nothing is written. */
  readonly output?: string;
  /** An earlier profile, in place of profiling again. */
  readonly report?: Report;
}

export interface SpecResult extends SeededSpec {
  readonly report: Report;
  /** False where the output had nothing to gain, or none was asked for. */
  readonly written: boolean;
}

async function readExisting(path: string | undefined): Promise<string | undefined> {
  if (path === undefined || !(await stat(path).catch(() => undefined))?.isFile()) return undefined;
  try {
    const text = await readSpecText(path);
    if (text.trim() !== '') parseSpec(text, path);
    return text;
  } catch (error) {
    throw new KeyprobeError(
      `${path} is not a valid spec, so it is left as it is. Mend it, or choose another output path.\n${messageOf(error)}`,
    );
  }
}

async function profileFor({ output, ...options }: SpecOptions): Promise<Report> {
  const { profile } = await import('../profiling/profile.js');
  const report = await profile({
    ...options,
    async onFiles(paths) {
      if (output !== undefined) await refuseInputAsOutput(output, paths);
      await options.onFiles?.(paths);
    },
  });
  if (report.stoppedBy === 'interrupt')
    throw new RunStopped('interrupt', 'The run was interrupted, and no spec was written.');
  return report;
}

/** Profiles tables and seeds a spec from what was found, or brings the one at `output` up to date. */
export async function spec(options: SpecOptions): Promise<SpecResult> {
  const { output, sheet, encoding, values } = options;
  const inputs = [...(options.tables ?? []), ...(options.db === undefined ? [] : [options.db])];
  if (output !== undefined) await refuseInputAsOutput(output, inputs);
  // The spec is read twice: to fail before a long profile, and to keep the edits made during it.
  await readExisting(output);
  const report = options.report ?? (await profileFor(options));
  const existing = await readExisting(output);
  const seeded = seedSpec(report, { path: output, existing, sheet, encoding, values });
  const written = output !== undefined && seeded.text !== existing;
  if (written) await writeOutputFile(output, seeded.text);
  return { ...seeded, report, written };
}
