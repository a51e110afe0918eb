import { RunStopped } from '../errors.js';

export const interruptedExit = 130;

let controller: AbortController | undefined;

/** Aborts at the first Ctrl-C, so that queries are cancelled and known results shown. A second one exits at once. */
export function interruption(): AbortSignal {
  if (controller) return controller.signal;
  const created = new AbortController();
  controller = created;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => {
      if (created.signal.aborted) process.exit(interruptedExit);
      created.abort(new RunStopped('interrupt', 'The run was interrupted.'));
    });
  }
  return created.signal;
}

export function wasInterrupted(): boolean {
  return controller?.signal.aborted ?? false;
}
