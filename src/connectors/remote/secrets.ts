import { KeyprobeError } from '../../errors.js';
import type { ConnectOptions } from '../connection.js';

/** Hides secrets, also in the encodings in which a server or a gateway may echo them. */
export function redactor(user: string, secrets: readonly (string | undefined)[]): (text: string) => string {
  const spellings = secrets
    .flatMap((secret) =>
      secret
        ? [
            secret,
            encodeURIComponent(secret),
            JSON.stringify(secret).slice(1, -1),
            Buffer.from(`${user}:${secret}`).toString('base64'),
          ]
        : [],
    )
    .sort((a, b) => b.length - a.length);
  return (text) => spellings.reduce((hidden, spelling) => hidden.replaceAll(spelling, '***'), text);
}

/** For a login that turned out to need a password. */
export function askForPassword(user: string, label: string, options: ConnectOptions): Promise<string> {
  if (options.askPassword) return options.askPassword(user);
  throw new KeyprobeError(`${label} asks ${user} to log in. Set KEYPROBE_PASSWORD or KEYPROBE_TOKEN.`);
}
