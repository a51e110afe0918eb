import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream';
import { pipeline as pipelineDone } from 'node:stream/promises';
import { TextDecoder } from 'node:util';
import { createGunzip } from 'node:zlib';
import { KeyprobeError } from '../../../errors.js';
import { scratchFault } from '../scratch-folder.js';
import { isGzip, readFault } from './file-format.js';
import { fileLimits } from './limits.js';
import { partitionFolders } from './partitions.js';
import type { ReadContext } from './read-context.js';

/** The start of a text file. */
export interface TextHead {
  readonly text: string;
  readonly isWhole: boolean;
  readonly isUtf8: boolean;
  readonly hasMark: boolean;
}

type TextChunk = Omit<TextHead, 'isWhole'>;

const byteOrderMarks = { efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };
const headLength = 100_000;
const headLines = 50;

function encodingFault(path: string, encoding: string): KeyprobeError {
  return new KeyprobeError(
    `${path} is not ${encoding.toUpperCase()} text. Name its encoding with --encoding, such as gbk, windows-1252 or utf-16le.`,
  );
}

function createDecoder(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new KeyprobeError(`"${encoding}" is not a known encoding. Give --encoding one such as gbk or windows-1252.`);
  }
}

/** A file's bytes, piece by piece, unpacked if they are gzipped. */
export async function* readBytes(
  path: string,
  { signal }: ReadContext,
  { start = 0, chunkBytes = 1 << 20 }: { start?: number; chunkBytes?: number } = {},
): AsyncGenerator<Buffer> {
  const isPacked = isGzip(path);
  const file = createReadStream(path, { start, highWaterMark: chunkBytes, signal });
  try {
    yield* isPacked ? pipeline(file, createGunzip({ chunkSize: chunkBytes }), () => {}) : file;
  } catch (error) {
    signal.throwIfAborted();
    throw readFault(path, error);
  }
}

/** A file's text, piece by piece. A byte-order mark outranks `encoding`. */
export async function* readText(path: string, context: ReadContext, chunkBytes?: number): AsyncGenerator<TextChunk> {
  let decoder: TextDecoder | undefined;
  let marked: string | undefined;
  try {
    for await (const chunk of readBytes(path, context, { chunkBytes })) {
      if (!decoder) {
        marked = Object.entries(byteOrderMarks).find(([mark]) => chunk.toString('hex', 0, 3).startsWith(mark))?.[1];
        decoder = createDecoder(marked ?? context.encoding ?? 'utf-8');
      }
      const text = decoder.decode(chunk, { stream: true });
      yield { text, isUtf8: decoder.encoding === 'utf-8', hasMark: marked !== undefined };
    }
    decoder?.decode();
  } catch (error) {
    const isUndecodable = (error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA';
    throw isUndecodable ? encodingFault(path, decoder?.encoding ?? '') : error;
  }
}

export async function readHead(path: string, context: ReadContext): Promise<TextHead> {
  let head: TextHead = { text: '', isWhole: true, isUtf8: true, hasMark: false };
  let lines = 0;
  for await (const chunk of readText(path, context, 1 << 16)) {
    const isEnough = head.text.length > (lines > headLines ? headLength : fileLimits.rowBytes);
    if (isEnough) return { ...head, isWhole: false };
    // UTF-16 without a mark is valid UTF-8, with a NUL beside each letter.
    if (head.text === '' && /^[^\0]?\0[^\0]?\0/.test(chunk.text))
      throw encodingFault(path, context.encoding ?? 'utf-8');
    head = { ...chunk, text: head.text + chunk.text, isWhole: true };
    lines += chunk.text.split(/[\r\n]+/, headLines + 2).length - 1;
  }
  return head;
}

/** Writes text that stands in for a file, below the same partition folders. */
export async function writeCopy(
  original: string,
  text: Iterable<string> | AsyncIterable<string>,
  context: ReadContext,
): Promise<string> {
  const path = join(context.scratch.newPath(), ...partitionFolders(original), 'copy');
  try {
    await mkdir(dirname(path), { recursive: true });
    await pipelineDone(text, createWriteStream(path));
    return path;
  } catch (error) {
    throw error instanceof KeyprobeError || context.signal.aborted ? error : scratchFault(error);
  }
}

export function copyAsUtf8(path: string, context: ReadContext): Promise<string> {
  async function* text(): AsyncGenerator<string> {
    for await (const chunk of readText(path, context)) yield chunk.text;
  }
  return writeCopy(path, text(), context);
}

/** DuckDB goes by the extension, which may not match the content. */
export function compressionOption(path: string): string[] {
  const isPacked = isGzip(path);
  return isPacked === path.endsWith('.gz') ? [] : [`compression = '${isPacked ? 'gzip' : 'none'}'`];
}
