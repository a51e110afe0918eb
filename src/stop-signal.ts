import { setMaxListeners } from 'node:events';
import { RunStopped } from './errors.js';

export interface StopSignal {
  /** Its reason is always a RunStopped. */
  readonly signal: AbortSignal;
  release(): void;
}

/** The longest delay that a timer takes. A longer one would fire at once. */
const longestDelay = 2 ** 31 - 1;

/** One signal for both the caller's abort and the time limit. */
export function stopSignal({ signal, timeoutSeconds }: { signal?: AbortSignal; timeoutSeconds?: number }): StopSignal {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const interrupt = (): void => controller.abort(new RunStopped('interrupt', 'The run was interrupted.'));
  const expire = (): void =>
    controller.abort(new RunStopped('timeout', `The time limit of ${timeoutSeconds} s was reached. Raise --timeout.`));
  const timer =
    timeoutSeconds === undefined ? undefined : setTimeout(expire, Math.min(timeoutSeconds * 1000, longestDelay));
  if (signal?.aborted) interrupt();
  signal?.addEventListener('abort', interrupt);
  return {
    signal: controller.signal,
    release() {
      clearTimeout(timer);
      signal?.removeEventListener('abort', interrupt);
    },
  };
}
