import { KeyprobeError } from '../../errors.js';
import type { ConnectOptions } from '../connection.js';
import {
  malformedUrl,
  parseServerUrl,
  readCertificates,
  readFlag,
  type ServerUrl,
  splitPairs,
  systemUser,
} from '../remote/server-url.js';

export interface TrinoSettings {
  /** Such as https://host:443. */
  readonly origin: string;
  readonly label: string;
  /** Absent where a token says who the user is. */
  readonly user?: string;
  /** Whom to act as, where that is not the one who logs in. */
  readonly sessionUser?: string;
  readonly password?: string;
  readonly token?: string;
  readonly ca?: string;
  readonly verification: 'full' | 'ca' | 'none';
  /** The catalog and the schema, as far as the URL names them. */
  readonly home: readonly string[];
  readonly source: string;
  readonly clientInfo?: string;
  readonly clientTags?: string;
  readonly traceToken?: string;
  readonly sessionProperties: Pairs;
  readonly extraCredentials: Pairs;
  readonly roles: Pairs;
  /** How long a request may go without a byte in answer. */
  readonly silenceMs: number;
}

export type Pairs = readonly (readonly [name: string, value: string])[];

const example = 'trino://user@host:8080/catalog/schema';

const secretParameters = ['password', 'accessToken', 'extraCredentials', 'SSLTrustStorePassword'] as const;

const parameterNames = [
  ...secretParameters,
  'user',
  'sessionUser',
  'SSL',
  'SSLVerification',
  'SSLTrustStorePath',
  'sessionProperties',
  'roles',
  'source',
  'applicationNamePrefix',
  'clientInfo',
  'clientTags',
  'traceToken',
  'requestTimeout',
  // These tune Trino's JDBC driver alone, or are overruled: the session's time zone is always UTC.
  'SSLTrustStoreType',
  'SSLUseSystemTrustStore',
  'timezone',
  'timeout',
  'encoding',
  'disableCompression',
  'explicitPrepare',
  'legacyPreparedStatements',
  'validateConnection',
  'assumeLiteralNamesInMetadataCallsForNonConformingClients',
  'assumeLiteralUnderscoreInMetadataCallsForNonConformingClients',
  'assumeNullCatalogMeansCurrentCatalog',
] as const;

type Parameters = Partial<Record<(typeof parameterNames)[number], string>>;

const aliases: Readonly<Record<string, string>> = { ca: 'ssltruststorepath', tls: 'ssl' };

/** A parameter that is not understood may be one that the user relies on for safety, so it is refused. */
function readParameters({ parameters }: ServerUrl): Parameters {
  const read: Parameters = {};
  for (const [written, value] of parameters) {
    const folded = written.toLowerCase();
    const name = parameterNames.find((known) => known.toLowerCase() === (aliases[folded] ?? folded));
    if (name === undefined) {
      // After a secret or before an @, it may be a piece of a password that was cut at a raw & or ?.
      const mayBeSecret = secretParameters.some((secret) => secret in read) || parameters.join().includes('@');
      const isShowable = /^[\w.]+$/.test(written) && !mayBeSecret;
      throw new KeyprobeError(
        `keyprobe does not support ${isShowable ? `the URL parameter ${written}` : 'one of the URL parameters'}. ` +
          'Leave it out; docs/connections.md lists those that work. Write & within a value as %26.',
      );
    }
    if (name in read) throw new KeyprobeError(`The URL gives ${name} twice. Keep one.`);
    read[name] = value;
  }
  return read;
}

function readPairs(parameters: Parameters, name: keyof Parameters): Pairs {
  const pairs = splitPairs(parameters[name] ?? '', ';', ':');
  if (pairs.every(([key, value]) => /^[\w.-]+$/.test(key) && value !== '')) return pairs;
  throw new KeyprobeError(`The URL parameter ${name} takes name:value pairs, with ; between them.`);
}

function readVerification({ SSLVerification = 'full' }: Parameters): TrinoSettings['verification'] {
  const mode = SSLVerification.toLowerCase();
  if (mode === 'full' || mode === 'ca' || mode === 'none') return mode;
  throw new KeyprobeError('The URL parameter SSLVerification takes FULL, CA or NONE.');
}

function readSilence({ requestTimeout = '10' }: Parameters): number {
  const seconds = Number(requestTimeout);
  if (seconds > 0 && seconds <= 86_400) return seconds * 1000;
  throw new KeyprobeError('The URL parameter requestTimeout takes a number of seconds.');
}

function usesTls(url: ServerUrl, parameters: Parameters, hasSecret: boolean): boolean {
  if (parameters.SSL === undefined) {
    return hasSecret || url.port === 443 || Object.keys(parameters).some((name) => name.startsWith('SSL'));
  }
  if (readFlag('SSL', parameters.SSL)) return true;
  if (!hasSecret) return false;
  throw new KeyprobeError(
    'keyprobe never sends a password or a token to Trino unencrypted. Remove SSL=false from the URL, or leave the secret out.',
  );
}

export function readSettings(text: string, options: ConnectOptions): TrinoSettings {
  const url = parseServerUrl(text, example);
  const parameters = readParameters(url);
  // Hive's URLs put parameters after a semicolon. Here they would be shown as part of a name.
  if (url.path.length > 2 || /[;&=]/.test([url.host, ...url.path].join())) throw malformedUrl(example);
  const passwordInUrl = url.password ?? (parameters.password || undefined);
  const token = (parameters.accessToken || (passwordInUrl ? undefined : options.token))?.trim() || undefined;
  const password = token ? undefined : (passwordInUrl ?? options.password);
  const extraCredentials = readPairs(parameters, 'extraCredentials');
  const tls = usesTls(url, parameters, Boolean(password || token) || extraCredentials.length > 0);
  const address = `${url.host}:${url.port ?? (tls ? 443 : 8080)}`;
  const user = url.user ?? (parameters.user || (token ? undefined : systemUser()));
  return {
    origin: `${tls ? 'https' : 'http'}://${address}`,
    label: [`trino://${user ? `${user}@` : ''}${address}`, ...url.path].join('/'),
    user,
    sessionUser: parameters.sessionUser,
    password,
    token,
    ca: parameters.SSLTrustStorePath === undefined ? undefined : readCertificates(parameters.SSLTrustStorePath),
    verification: readVerification(parameters),
    home: url.path.map((part) => part.toLowerCase()),
    source: parameters.source ?? `${parameters.applicationNamePrefix ?? ''}keyprobe`,
    clientInfo: parameters.clientInfo,
    clientTags: parameters.clientTags,
    traceToken: parameters.traceToken,
    sessionProperties: readPairs(parameters, 'sessionProperties'),
    extraCredentials,
    roles: readPairs(parameters, 'roles'),
    silenceMs: readSilence(parameters),
  };
}
