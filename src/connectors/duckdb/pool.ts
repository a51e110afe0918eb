import type { DuckDBConnection, DuckDBResult } from '@duckdb/node-api';
import pLimit from 'p-limit';
import { KeyprobeError, messageOf } from '../../errors.js';
import type { Row } from '../connection.js';
import type { OpenInstance } from './open-instance.js';
import { readRows } from './read-rows.js';

export interface Pool {
  /** Runs one or more statements on any free connection and gives the last one's rows. */
  query(sql: string, signal?: AbortSignal): Promise<Row[]>;
  /** The same, but in turn and always on one connection, so that a transaction may span several calls. */
  execute(sql: string, signal?: AbortSignal): Promise<Row[]>;
  /** Aborts when the pool is closed. */
  readonly closing: AbortSignal;
  close(): Promise<void>;
}

// Each busy connection holds one of libuv's four threads, and Node's own file calls need the last.
const mostBusy = 3;
const interruptEveryMs = 20;

const advice: readonly (readonly [RegExp, string])[] = [
  [/^Out of Memory/, 'Raise --memory-limit, lower --concurrency, or set TMPDIR to a disk with more room.'],
  [/No space left on device/, 'Free some space, or set TMPDIR to a disk with more room.'],
  [/^(Missing )?Extension|requires the extension/, 'keyprobe downloads no extensions.'],
];

function explain(error: unknown): KeyprobeError {
  const message = messageOf(error);
  const next = advice.find(([sign]) => sign.test(message))?.[1];
  return new KeyprobeError(next ? `${message.split('\n')[0]} ${next}` : message);
}

const busy = new Set<DuckDBConnection>();

/** Node's exit waits for a running statement, however long that takes. */
function interruptAtExit(): void {
  for (let turn = 0; turn < 5; turn++) {
    for (const connection of busy) connection.interrupt();
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, interruptEveryMs);
  }
}

async function runUntil(isStopped: () => boolean, connection: DuckDBConnection, sql: string): Promise<DuckDBResult> {
  // An interrupt is lost if it arrives just as a statement starts, so it is repeated until the statement settles.
  const timer = setInterval(() => isStopped() && connection.interrupt(), interruptEveryMs);
  if (busy.size === 0) process.prependListener('exit', interruptAtExit);
  busy.add(connection);
  try {
    return await connection.run(sql);
  } finally {
    clearInterval(timer);
    busy.delete(connection);
    if (busy.size === 0) process.off('exit', interruptAtExit);
  }
}

export function createPool({ instance, first, connect }: OpenInstance): Pool {
  const readers: DuckDBConnection[] = [first];
  const writer: DuckDBConnection[] = [];
  const oneWriter = pLimit(1);
  const limit = pLimit(mostBusy);
  const pending = new Set<Promise<unknown>>();
  const closer = new AbortController();

  async function runOn(connection: DuckDBConnection, sql: string, signal?: AbortSignal): Promise<Row[]> {
    try {
      return await readRows(await runUntil(() => signal?.aborted || closer.signal.aborted, connection, sql));
    } catch (error) {
      // A transaction that an earlier call began is its caller's to end.
      if (/(^|;)\s*(begin|start transaction)\b/i.test(sql)) await connection.run('rollback').catch(() => {});
      signal?.throwIfAborted();
      closer.signal.throwIfAborted();
      throw explain(error);
    }
  }

  async function borrow(idle: DuckDBConnection[], sql: string, signal?: AbortSignal): Promise<Row[]> {
    signal?.throwIfAborted();
    closer.signal.throwIfAborted();
    const connection = idle.pop() ?? (await connect());
    return runOn(connection, sql, signal).finally(() => idle.push(connection));
  }

  function track(rows: Promise<Row[]>): Promise<Row[]> {
    pending.add(rows);
    return rows.finally(() => pending.delete(rows));
  }

  return {
    closing: closer.signal,
    query: (sql, signal) => track(limit(borrow, readers, sql, signal)),
    execute: (sql, signal) => track(oneWriter(() => limit(borrow, writer, sql, signal))),
    async close() {
      closer.abort(new KeyprobeError('The connection is closed.'));
      await Promise.allSettled(pending);
      for (const connection of [...readers.splice(0), ...writer.splice(0)]) connection.closeSync();
      instance.closeSync();
    },
  };
}
