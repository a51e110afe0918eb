import type { Status } from 'hive-driver/dist/hive/Types/index.js';
import { KeyprobeError } from '../../errors.js';
import { PassingFault } from '../remote/retry.js';

/** The server understood a request and refused it, or ran it and failed. Its session is still good. */
export class ServerError extends KeyprobeError {
  override name = 'ServerError';
}

/** The request was turned away at the door, so even a write may be sent again. */
export class NeverStarted extends PassingFault {}

const javaClass = /\b(?:[a-z]\w*\.){2,}[A-Z][\w$]*(?:Exception|Error): ?/g;
const preamble = /^(?:Error running query: |Error while (?:compiling|processing) statement: |FAILED: )+/;
const endOfMessage = /\n\s+at \S+\(|\nCaused by: |;\n(?=['A-Z])|\n== SQL|\nDriver stacktrace:/;
const tezAttempt = /^Execution Error, .*?Vertex failed, .*?attempt_\w+:/;
const longestMessage = 1500;

/** The first message and the root cause, without Java's stack, class names or Spark's query plan. */
export function withoutStack(text: string): string {
  const cause = text.split(/\nCaused by: /).at(-1) ?? '';
  const [message = '', root = ''] = [text, cause].map((part) =>
    (part.split(endOfMessage)[0] ?? '')
      .replace(javaClass, '')
      .replace(preamble, '')
      .replace(tezAttempt, '')
      .replace(/\s+/g, ' ')
      .replace(/^(\[[\w.]+\] )\1/, '$1')
      .trim(),
  );
  const whole = message.includes(root) ? message : `${message} Caused by: ${root}`;
  return whole.length > longestMessage ? `${whole.slice(0, longestMessage)}...` : whole;
}

export function serverError(message: string | undefined): KeyprobeError {
  const text = withoutStack(message ?? '') || 'The server failed and gave no reason. See its log.';
  // The server has restarted or timed the session out, or a load balancer has picked another one.
  if (text.startsWith('Invalid SessionHandle')) return new NeverStarted('The server no longer knows the session.');
  if (text.startsWith('Invalid OperationHandle')) return new PassingFault('The server no longer knows the statement.');
  // A server that is shutting down, where a load balancer soon has another.
  if (text.includes('HiveServer2 is decommissioned')) return new NeverStarted(`${text}.`);
  return new ServerError(text);
}

/** hive-driver's low-level calls succeed whatever the server says. */
export function succeeded<T extends { status: Status }>(response: T): T {
  const { statusCode, errorMessage, infoMessages } = response.status;
  const successWithInfo = 1;
  if (statusCode <= successWithInfo) return response;
  throw serverError(errorMessage || infoMessages?.[0]);
}
