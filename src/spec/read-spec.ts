import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { z } from 'zod';
import { KeyprobeError, messageOf } from '../errors.js';
import { counted } from '../wording.js';
import { crossCheck, type SpecProblem } from './cross-check.js';
import { type Spec, specSchema, specVersion } from './spec-schema.js';
import { offsetOfPath, parseYaml, specLimits, YamlFault, type YamlValue, yamlValue } from './spec-yaml.js';

const problemsShown = 10;

const shapes: Readonly<Record<string, string>> = {
  string: 'one value, not a list or a mapping. Quote text that starts with [ or {',
  array: 'a list, such as [a, b]',
  object: 'a mapping of fields, as in "field: value"',
  map: 'a mapping, as in "name: value"',
};

function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_value') return `Write ${issue.values.join(' or ')}.`;
  if (issue.code !== 'invalid_type') return undefined;
  return issue.input === undefined ? 'This field is missing.' : `Write ${shapes[issue.expected] ?? issue.expected}.`;
}

function validate(data: YamlValue): Spec | SpecProblem[] {
  if (!(data instanceof Map)) {
    return [{ path: [], message: 'This is not a spec, which starts with "version: 1". `keyprobe spec` writes one.' }];
  }
  const version = data.get('version');
  if (Number(version) > specVersion) {
    const message = `The spec has version ${version}, and this keyprobe reads version ${specVersion}. Upgrade keyprobe.`;
    return [{ path: ['version'], message }];
  }
  const result = specSchema.safeParse(data, { error: wordIssue });
  if (!result.success) {
    return result.error.issues.map((issue) => ({
      path: issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path,
      message: issue.message,
    }));
  }
  const problems = crossCheck(result.data, problemsShown);
  return problems.length > 0 ? problems : result.data;
}

/** Reads a spec's text. An error gives `origin`, the line and the column of each problem. */
export function parseSpec(text: string, origin = 'spec'): Spec {
  const clean = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const place = (offset: number): string => {
    const lines = clean.slice(0, offset).split('\n');
    return `${origin}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
  };
  try {
    const document = parseYaml(clean);
    const result = validate(yamlValue(document));
    if (!Array.isArray(result)) return result;
    const lines = result.slice(0, problemsShown).map(({ path, message }) => {
      const field = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`)).join('');
      return [place(offsetOfPath(document, path)), field.slice(1), message].filter(Boolean).join(': ');
    });
    if (result.length > lines.length) lines.push(`And ${counted(result.length - lines.length, 'more problem')}.`);
    throw new KeyprobeError(lines.join('\n'));
  } catch (error) {
    // zod overflows the stack as it gathers some hundred thousand issues.
    if (error instanceof RangeError) throw new KeyprobeError(`${origin} has too many faults to list. Is it a spec?`);
    throw error instanceof YamlFault ? new KeyprobeError(`${place(error.offset)}: ${error.message}`) : error;
  }
}

/** A spec file's text, with its byte order mark and line endings as they are. */
export async function readSpecText(path: string): Promise<string> {
  const bytes = await buffer(createReadStream(path, { end: specLimits.bytes })).catch((error: unknown) => {
    throw new KeyprobeError(`Cannot read the spec ${path} (${messageOf(error)}). \`keyprobe spec\` writes one.`);
  });
  if (bytes.length > specLimits.bytes) {
    throw new KeyprobeError(`${path} is larger than a spec may be (${specLimits.bytes / 2 ** 20} MB). Split it.`);
  }
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new KeyprobeError(`${path} is not UTF-8 text, or UTF-16 with a byte order mark. Save the spec as UTF-8.`);
  }
}

export async function readSpec(path: string): Promise<Spec> {
  return parseSpec(await readSpecText(path), path);
}
