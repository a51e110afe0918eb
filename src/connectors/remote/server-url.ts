import { readFileSync } from 'node:fs';
import { BlockList, isIP } from 'node:net';
import { userInfo } from 'node:os';
import { KeyprobeError } from '../../errors.js';

export interface ServerUrl {
  readonly user?: string;
  readonly password?: string;
  /** An IPv6 address keeps its brackets. */
  readonly host: string;
  readonly port?: number;
  readonly path: readonly string[];
  /** What follows `?`, in the order written. */
  readonly parameters: readonly (readonly [name: string, value: string])[];
}

/** It quotes nothing, since any part of a malformed URL may be part of a password. */
export function malformedUrl(example: string): KeyprobeError {
  return new KeyprobeError(
    `The database URL is malformed. Write it as ${example}, and put a password in KEYPROBE_PASSWORD.`,
  );
}

/** Reads `[jdbc:]scheme://user:password@host:port/path?name=value&...`. As in JDBC, `+` is not a space. */
export function parseServerUrl(text: string, example: string): ServerUrl {
  try {
    const url = new URL(text.trim().replace(/^jdbc:/i, ''));
    const parameters = splitPairs(url.search.slice(1), '&', '=');
    // A raw / ? or # in a password ends the host early, and the rest of the password would be shown as a name.
    const misplaced = url.hash !== '' || [url.pathname, ...parameters.map(([name]) => name)].join().includes('@');
    if (misplaced || url.hostname === '') throw new Error();
    return {
      user: decodePercent(url.username) || undefined,
      password: decodePercent(url.password) || undefined,
      host: url.hostname,
      port: url.port === '' ? undefined : Number(url.port),
      path: url.pathname.split('/').filter(Boolean).map(decodePercent),
      parameters: parameters.map(([name, value]) => [decodePercent(name), decodePercent(value)]),
    };
  } catch {
    throw malformedUrl(example);
  }
}

/** A `%` that starts no escape stands for itself. */
export function decodePercent(text: string): string {
  return text.replace(/(?:%[0-9a-f]{2})+/gi, decodeURIComponent);
}

/** `a=1&b=x=y` as [a, 1] and [b, x=y]. */
export function splitPairs(text: string, between: string, within: string): [string, string][] {
  return text
    .split(between)
    .filter(Boolean)
    .map((pair) => {
      const [name = '', ...value] = pair.split(within);
      return [name, value.join(within)];
    });
}

export function readFlag(name: string, value: string): boolean {
  if (/^(true|false)$/i.test(value)) return value.toLowerCase() === 'true';
  throw new KeyprobeError(`The URL parameter ${name} takes true or false.`);
}

/** The certificates of a PEM file, to trust in place of the system's. */
export function readCertificates(path: string): string {
  let text: string;
  try {
    text = readFileSync(path, 'utf8');
  } catch (error) {
    throw new KeyprobeError(
      `Cannot read the CA file ${path} (${(error as NodeJS.ErrnoException).code}). Check its path.`,
    );
  }
  if (text.includes('-----BEGIN CERTIFICATE-----')) return text;
  throw new KeyprobeError(
    `${path} holds no PEM certificate. Convert a Java trust store with: keytool -list -rfc -keystore STORE > ca.pem`,
  );
}

const loopback = new BlockList();
loopback.addSubnet('127.0.0.0', 8);
loopback.addAddress('::1', 'ipv6');

export function isLoopback(host: string): boolean {
  const address = host.replace(/^\[|\]$/g, '');
  const version = isIP(address);
  return version === 0 ? host.toLowerCase() === 'localhost' : loopback.check(address, version === 6 ? 'ipv6' : 'ipv4');
}

/** Whom to log in as where the URL names nobody. */
export function systemUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under an id that has no account.
    return 'keyprobe';
  }
}
