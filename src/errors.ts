/** A fault that the user can act on. Its message names the cause and the next step, and never holds a secret. */
export class KeyprobeError extends Error {
  override name = 'KeyprobeError';
}

export type StopCause = 'interrupt' | 'timeout' | 'max-queries';

/** The run was told to stop. What is already known may still be reported. */
export class RunStopped extends KeyprobeError {
  override name = 'RunStopped';

  constructor(
    readonly by: StopCause,
    message: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
