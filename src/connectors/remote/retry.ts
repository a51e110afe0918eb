import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { KeyprobeError } from '../../errors.js';
import { counted } from '../../wording.js';

/** A fault that may be gone a moment later: a busy gateway, a dropped connection, a lost worker. */
export class PassingFault extends KeyprobeError {
  override name = 'PassingFault';

  constructor(
    message: string,
    /** The pause that the server asked for. */
    readonly retryAfterMs: number = 0,
  ) {
    super(message);
  }
}

export interface Backoff {
  readonly retries: number;
  /** Each pause is about twice the one before. */
  readonly firstPauseMs: number;
  /** No try starts later than this after the first. */
  readonly giveUpAfterMs?: number;
}

/** Gives up after 6 to 13 seconds. */
export const defaultBackoff: Backoff = { retries: 6, firstPauseMs: 100 };

const longestRetryAfterMs = 60_000;

/**
 * Repeats `attempt` while it fails with a PassingFault. The fault that outlasts the retries is no longer passing, so
 * nested loops do not multiply. After an abort, it rejects with the signal's reason.
 */
export async function withRetries<T>(
  attempt: () => Promise<T>,
  signal?: AbortSignal,
  { retries, firstPauseMs, giveUpAfterMs }: Backoff = defaultBackoff,
): Promise<T> {
  let tries = 0;
  try {
    return await pRetry(attempt, {
      retries,
      maxRetryTime: giveUpAfterMs,
      onFailedAttempt: ({ attemptNumber }) => {
        tries = attemptNumber;
      },
      minTimeout: firstPauseMs,
      randomize: true,
      signal,
      shouldRetry: async ({ error }) => {
        if (!(error instanceof PassingFault)) return false;
        if (error.retryAfterMs > 0) await sleep(Math.min(error.retryAfterMs, longestRetryAfterMs), null, { signal });
        return true;
      },
    });
  } catch (error) {
    signal?.throwIfAborted();
    if (!(error instanceof PassingFault)) throw error;
    throw new KeyprobeError(`${error.message} Gave up after ${counted(tries, 'try', 'tries')}.`);
  }
}

export function isPassingStatus(status: number): boolean {
  return [429, 502, 503, 504].includes(status);
}

/** Reads a Retry-After header, which holds seconds or a date. */
export function readRetryAfter(header: unknown): number {
  if (typeof header !== 'string') return 0;
  return Math.max(0, (/^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()) || 0);
}
