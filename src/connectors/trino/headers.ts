import { randomUUID } from 'node:crypto';
import { KeyprobeError } from '../../errors.js';
import type { Pairs, TrinoSettings } from './settings.js';

const fitsHeader = (text: string): boolean => /^[\x20-\x7e\xa0-\xff]*$/.test(text);

export function encodePairs(pairs: Pairs): string {
  return pairs.map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join(',');
}

/** The secret part of the Authorization header. */
export function credential({ user, password, token }: TrinoSettings): string | undefined {
  if (password === undefined) return token;
  const login = `${user}:${password}`;
  // Trino reads a login as Latin-1. Only a gateway can take other letters, and it expects UTF-8.
  return Buffer.from(login, fitsHeader(login) ? 'latin1' : 'utf8').toString('base64');
}

function roleOf(name: string): string {
  return /^(all|none)$/i.test(name) ? name.toUpperCase() : `ROLE{${name}}`;
}

/** What goes with every request of one connection, polls included. */
export function connectionHeaders(settings: TrinoSettings): Record<string, string> {
  const secret = credential(settings);
  // A name that no header can hold is left out. keyprobe's own SQL spells names in full.
  const [catalog, schema] = settings.home.map((name) => (fitsHeader(name) ? name : undefined));
  const headers: [name: string, value: string | undefined, origin?: string][] = [
    ['Authorization', secret && `${settings.token ? 'Bearer' : 'Basic'} ${secret}`, 'token'],
    ['X-Trino-User', settings.sessionUser ?? settings.user, 'user name'],
    ['X-Trino-Catalog', catalog],
    ['X-Trino-Schema', catalog && schema],
    ['X-Trino-Source', settings.source, 'source'],
    ['X-Trino-Client-Info', settings.clientInfo ?? `keyprobe run ${randomUUID()}`, 'clientInfo'],
    ['X-Trino-Client-Tags', settings.clientTags, 'clientTags'],
    ['X-Trino-Trace-Token', settings.traceToken, 'traceToken'],
    ['X-Trino-Role', encodePairs(settings.roles.map(([name, role]) => [name, roleOf(role)]))],
    ['X-Trino-Extra-Credential', encodePairs(settings.extraCredentials)],
    ['X-Trino-Time-Zone', 'UTC'],
    // Without it, the server rounds timestamps to milliseconds.
    ['X-Trino-Client-Capabilities', 'PARAMETRIC_DATETIME'],
    ['Content-Type', 'text/plain; charset=utf-8'],
    ['User-Agent', 'keyprobe'],
  ];
  return Object.fromEntries(
    headers.map(([name, value = '', origin]) => {
      if (fitsHeader(value)) return [name, value];
      throw new KeyprobeError(`Trino takes the ${origin} in an HTTP header, so write it in Latin letters on one line.`);
    }),
  );
}
