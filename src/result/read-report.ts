import { readFile } from 'node:fs/promises';
import { KeyprobeError, messageOf } from '../errors.js';
import type { Report } from './report.js';

const advice = 'Write one with: keyprobe profile ... -o report.json';

async function readJson(path: string): Promise<unknown> {
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new KeyprobeError(`Cannot read the report ${path} (${messageOf(error)}). Check the path.`);
  });
  // Windows PowerShell's `>` saves UTF-16 behind a byte order mark.
  const text = new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes);
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the file, which may be data.
    throw new KeyprobeError(`${path} is ${text.trim() ? 'not JSON, or is cut short' : 'empty'}. ${advice}`);
  }
}

/** Reads and validates a report that `--format json` wrote. */
export async function readReport(path: string): Promise<Report> {
  const [json, { z }, schema] = await Promise.all([readJson(path), import('zod'), import('./report-schema.js')]);
  const { data, error } = schema.report.safeParse(json);
  if (data) return data;
  const newer = z.object({ version: z.int().gt(1), tables: z.array(z.unknown()) }).safeParse(json).data;
  if (newer) {
    throw new KeyprobeError(
      `${path} is a version ${newer.version} report, and this keyprobe reads version 1. ${advice}`,
    );
  }
  const [fault] = error.issues.map((issue) => `${z.core.toDotPath(issue.path) || 'top level'}: ${issue.message}`);
  throw new KeyprobeError(`${path} is not a keyprobe report (${fault}). ${advice}`);
}
