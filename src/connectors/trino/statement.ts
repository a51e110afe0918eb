import { setTimeout as sleep } from 'node:timers/promises';
import { KeyprobeError } from '../../errors.js';
import type { QueryResult, Row } from '../connection.js';
import { type Backoff, defaultBackoff, PassingFault, withRetries } from '../remote/retry.js';
import { NotDelivered, QueryForgotten } from './faults.js';
import { type Page, rowsOf } from './page.js';
import type { Transport } from './transport.js';

/** Failures of the cluster, not of the statement. */
const passingErrors = new Set([
  'ABANDONED_QUERY',
  'ABANDONED_TASK',
  'HIVE_FILE_NOT_FOUND',
  'HIVE_METASTORE_ERROR',
  'NO_NODES_AVAILABLE',
  'PAGE_TRANSPORT_ERROR',
  'PAGE_TRANSPORT_TIMEOUT',
  'QUERY_QUEUE_FULL',
  'REMOTE_HOST_GONE',
  'REMOTE_TASK_ERROR',
  'REMOTE_TASK_FAILED',
  'REMOTE_TASK_MISMATCH',
  'SERVER_SHUTTING_DOWN',
  'SERVER_STARTING_UP',
  'TOO_MANY_REQUESTS_FAILED',
]);

const requestBackoff: Backoff = { ...defaultBackoff, giveUpAfterMs: 40_000 };
/** Running a query again costs the cluster a scan, so it is done less often than a request is repeated. */
const rerunBackoff: Backoff = { retries: 3, firstPauseMs: 500 };
const cancelBackoff: Backoff = { retries: 4, firstPauseMs: 50 };
const cancelAttemptMs = 1000;
const cancelMs = 3000;
const firstPollGraceMs = 1200;

/** Trino holds a poll until it has news. Past this many empty pages, polls are spaced in case a gateway does not. */
const eagerPolls = 20;
const pollSpacingMs = 100;

export function runQuery(transport: Transport, sql: string, signal: AbortSignal): Promise<QueryResult> {
  const attempt = async (): Promise<QueryResult> => {
    const first = await withRetries(() => transport.submit(sql, signal), signal, requestBackoff);
    return follow(transport, first, signal).catch((error) => {
      throw error instanceof QueryForgotten ? new PassingFault(error.message) : error;
    });
  };
  return withRetries(attempt, signal, rerunBackoff);
}

export async function runWrite(transport: Transport, sql: string, signal: AbortSignal): Promise<QueryResult> {
  const refuseRepeat = (error: unknown): never => {
    if (!(error instanceof PassingFault) || error instanceof NotDelivered) throw error;
    throw new KeyprobeError(`${error.message} The statement writes, so it was not sent again.`);
  };
  // With no second try to fall back on, it waits longer for the first.
  const submit = (): Promise<Page> =>
    transport.submit(sql, signal, 3 * transport.settings.silenceMs).catch(refuseRepeat);
  const first = await withRetries(submit, signal, requestBackoff);
  return follow(transport, first, signal).catch(refuseRepeat);
}

/** Reads a statement to its end, or cancels it. An error may come on any page, even after rows. */
async function follow(transport: Transport, first: Page, signal: AbortSignal): Promise<QueryResult> {
  const pages: Row[][] = [];
  let page = first;
  try {
    for (let emptyPages = 0; ; emptyPages = page.data ? 0 : emptyPages + 1) {
      if (page.error) throw failureOf(page.error, transport);
      pages.push(rowsOf(page));
      const { nextUri, stats } = page;
      if (!nextUri) {
        return {
          rows: pages.flat(),
          ...(stats.physicalInputBytes && { bytesRead: Number(stats.physicalInputBytes) }),
          ...(stats.processedRows && { rowsRead: Number(stats.processedRows) }),
        };
      }
      const poll = page === first ? pollFirst : pollNext;
      const spacing = emptyPages > eagerPolls ? sleep(pollSpacingMs) : undefined;
      page = await withRetries(() => poll(transport, nextUri, signal), signal, requestBackoff);
      await spacing;
    }
  } catch (error) {
    if (page.nextUri) await cancel(transport, page.nextUri);
    throw error;
  }
}

function pollNext(transport: Transport, uri: string, signal: AbortSignal): Promise<Page> {
  return transport.poll(uri, signal);
}

/** The first poll starts the query, and a cancel that overtakes it does nothing. So an abort lets it land. */
async function pollFirst(transport: Transport, uri: string, signal: AbortSignal): Promise<Page> {
  const late = new AbortController();
  const abortLater = (): unknown => setTimeout(() => late.abort(signal.reason), firstPollGraceMs).unref();
  signal.addEventListener('abort', abortLater);
  try {
    return await transport.poll(uri, late.signal);
  } finally {
    signal.removeEventListener('abort', abortLater);
  }
}

/** Where even this fails, Trino drops the query once nobody has polled it for a while. */
async function cancel(transport: Transport, uri: string): Promise<void> {
  const attempt = (): Promise<void> =>
    transport.cancel(uri, AbortSignal.timeout(cancelAttemptMs)).catch((error) => {
      throw error instanceof KeyprobeError ? error : new PassingFault('The cancel got no answer.');
    });
  await withRetries(attempt, AbortSignal.timeout(cancelMs), cancelBackoff).catch(() => undefined);
}

function failureOf({ errorName, message = errorName }: NonNullable<Page['error']>, transport: Transport): Error {
  const text = `Trino: ${transport.redact(message)} (${errorName}).`;
  if (passingErrors.has(errorName)) return new PassingFault(text);
  const needsFilter = message.startsWith('Filter required');
  return new KeyprobeError(needsFilter ? `${text} Give --where a condition on that column.` : text);
}
