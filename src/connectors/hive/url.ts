import { closest } from 'fastest-levenshtein';
import { KeyprobeError } from '../../errors.js';
import {
  decodePercent,
  malformedUrl,
  parseServerUrl,
  readCertificates,
  readFlag,
  splitPairs,
  systemUser,
} from '../remote/server-url.js';

/** What a `hive://` or `jdbc:hive2://` URL asks for. */
export interface HiveUrl {
  readonly label: string;
  readonly host: string;
  readonly port: number;
  readonly database: string;
  /** Present for the HTTP transport. */
  readonly http?: { readonly path: string; readonly headers: Readonly<Record<string, string>> };
  readonly tls?: { readonly ca?: string };
  /** `plain` sends a password if there is one. `password` insists on one. */
  readonly auth: 'plain' | 'password' | 'nosasl' | 'kerberos' | 'token';
  readonly user: string;
  readonly password?: string;
  readonly token?: string;
  /** The server's Kerberos name. */
  readonly principal: string;
  readonly settings: ReadonlyMap<string, string>;
  /** The longest wait for any one answer, where the user chose it. */
  readonly socketTimeoutMs?: number;
}

const example = 'hive://user@host:10000/database';
const headerPrefix = 'http.header.';

const honoured =
  'user password auth jwt principal saslQop transportMode httpPath ssl sslTrustStore socketTimeout'.split(' ');

/** These tune Java's driver, and mean nothing here. */
const ignored = (
  'trustStorePassword trustStoreType fetchSize retries retryInterval cookieAuth cookieName kerberosAuthType ' +
  'applicationName'
).split(' ');

const discoveryAdvice = 'keyprobe does not ask ZooKeeper for a server. Name one HiveServer2 host and its port instead.';

const refusals: readonly (readonly [RegExp, string])[] = [
  [/^(serviceDiscoveryMode|zooKeeper\w+)$/i, discoveryAdvice],
  [/^(twoWay|sslKeyStore|keyStore\w+)$/i, 'keyprobe cannot show a client certificate. Use a password or Kerberos.'],
  [/^http\.header\.Authorization$/i, 'keyprobe writes the Authorization header. Put a token in KEYPROBE_TOKEN.'],
  [/^initFile$/i, 'keyprobe runs no initFile. Put its settings in the URL, after a "?".'],
];

const logins: Readonly<Record<string, HiveUrl['auth']>> = {
  none: 'plain',
  plain: 'plain',
  ldap: 'password',
  custom: 'password',
  pam: 'password',
  nosasl: 'nosasl',
  kerberos: 'kerberos',
  jwt: 'token',
};

/** JDBC writes `/database;parameter=value?setting=value#variable=value`. Either list may hold either kind here. */
function splitUrl(text: string): { address: string; pairs: [string, string][] } {
  const [, address = '', afterSemicolon = '', afterQuestionMark = '', variables = ''] =
    /^([^;?#]*)([^?#]*)\??([^#]*)#?(.*)$/s.exec(text.trim()) ?? [];
  const written = [afterSemicolon, afterQuestionMark.replaceAll('&', ';')].join(';');
  // The stray half of a password must not be quoted as an unknown parameter.
  if ([written, variables].some((list) => list.split(';').some((pair) => pair && !/^[\w.:-]+=/.test(pair)))) {
    throw malformedUrl(example);
  }
  if (variables) throw new KeyprobeError('keyprobe substitutes no Hive variables. Leave out the URL\'s "#" part.');
  if (/\/\/[^/@]*,[^/@]*(\/|$)/.test(address)) throw new KeyprobeError(discoveryAdvice);
  return { address, pairs: splitPairs(written, ';', '=').map(([name, value]) => [name, decodePercent(value)]) };
}

/** An unknown name is not quoted, since it may be the end of a password that holds a semicolon. */
function knownParameter(name: string): string {
  const known = [...honoured, ...ignored].find((candidate) => candidate.toLowerCase() === name.toLowerCase());
  if (known) return known;
  throw new KeyprobeError(
    `The URL has an unknown parameter. Did you mean "${closest(name, honoured)}"? keyprobe takes ${honoured.join(', ')}.`,
  );
}

function sortPairs(pairs: readonly [string, string][]): Record<'given' | 'settings' | 'headers', Map<string, string>> {
  const sorted = { given: new Map<string, string>(), settings: new Map<string, string>(), headers: new Map() };
  for (const [written, value] of pairs) {
    const name = written
      .replace(/^hiveconf:/, '')
      .replace(/^hive\.server2\.transport\.mode$/, 'transportMode')
      .replace(/^hive\.server2\.thrift\.http\.path$/, 'httpPath')
      .replace(/^sasl\.qop$/, 'saslQop');
    const refusal = refusals.find(([pattern]) => pattern.test(name));
    if (refusal) throw new KeyprobeError(refusal[1]);
    if (name.startsWith(headerPrefix)) sorted.headers.set(name.slice(headerPrefix.length), value);
    else if (name.includes('.')) sorted.settings.set(name, value);
    else sorted.given.set(knownParameter(name), value);
  }
  return sorted;
}

function readAuth(given: ReadonlyMap<string, string>): HiveUrl['auth'] {
  const written = given.get('auth')?.toLowerCase();
  if (written === undefined) return given.has('principal') ? 'kerberos' : given.has('jwt') ? 'token' : 'plain';
  const auth = new Map(Object.entries(logins)).get(written);
  if (auth) return auth;
  throw new KeyprobeError(`The URL parameter auth takes one of: ${Object.keys(logins).join(', ')}.`);
}

function readSocketTimeout(written: string | undefined): number | undefined {
  if (written === undefined || /^\d{1,9}$/.test(written)) return Number(written) || undefined;
  throw new KeyprobeError('The URL parameter socketTimeout takes a number of milliseconds.');
}

export function parseHiveUrl(text: string): HiveUrl {
  const { address, pairs } = splitUrl(text);
  const { given, settings, headers } = sortPairs(pairs);
  const url = parseServerUrl(address, example);
  if (url.path.length > 1) throw malformedUrl(example);
  const transport = given.get('transportMode')?.toLowerCase() ?? (given.has('httpPath') ? 'http' : 'binary');
  if (transport !== 'http' && transport !== 'binary') {
    throw new KeyprobeError('The URL parameter transportMode takes binary or http.');
  }
  if ((given.get('saslQop') ?? 'auth').toLowerCase() !== 'auth') {
    throw new KeyprobeError('keyprobe speaks only saslQop=auth. For encryption, use an endpoint with ssl=true.');
  }
  const trustStore = given.get('sslTrustStore');
  const encrypted = readFlag('ssl', given.get('ssl') ?? String(trustStore !== undefined));
  const port = url.port ?? (transport === 'http' ? 10001 : 10000);
  const database = url.path[0] ?? 'default';
  const path = encodeURI(`/${(given.get('httpPath') ?? 'cliservice').replace(/^\/+/, '')}`);
  return {
    label: `hive://${url.host}:${port}/${database}`,
    host: url.host.replace(/^\[|\]$/g, ''),
    port,
    database,
    http: transport === 'http' ? { path, headers: Object.fromEntries(headers) } : undefined,
    tls: encrypted ? { ca: trustStore && readCertificates(trustStore) } : undefined,
    auth: readAuth(given),
    user: given.get('user') || url.user || systemUser(),
    password: given.get('password') || url.password,
    token: given.get('jwt'),
    principal: given.get('principal') ?? 'hive/_HOST',
    settings,
    socketTimeoutMs: readSocketTimeout(given.get('socketTimeout')),
  };
}
