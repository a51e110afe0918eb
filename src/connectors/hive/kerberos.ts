import { createRequire } from 'node:module';
import { KeyprobeError, messageOf } from '../../errors.js';
import type { SaslMechanism } from './sasl.js';
import type { HiveUrl } from './url.js';

/** Tokens are in base64. */
interface GssClient {
  readonly contextComplete: boolean;
  step(challenge: string): Promise<string | null>;
  unwrap(challenge: string): Promise<string>;
  wrap(challenge: string, options: object): Promise<string>;
}

interface KerberosPackage {
  readonly GSS_MECH_OID_KRB5: number;
  readonly GSS_MECH_OID_SPNEGO: number;
  initializeClient(service: string, options: { mechOID: number }): Promise<GssClient>;
}

const noSecurityLayer = 1;

function loadKerberos(): KerberosPackage {
  try {
    return createRequire(import.meta.url)('kerberos');
  } catch {
    throw new KeyprobeError(
      'A Kerberos login needs the optional package "kerberos", which is not installed. Install a C++ compiler and ' +
        "the Kerberos headers (libkrb5-dev or krb5-devel), then run npm ci in keyprobe's folder again.",
    );
  }
}

async function startContext(
  { principal, host }: HiveUrl,
  mechanism: 'GSS_MECH_OID_KRB5' | 'GSS_MECH_OID_SPNEGO',
): Promise<{ client: GssClient; token: string }> {
  const kerberos = loadKerberos();
  const [service, instance = '_HOST'] = principal.replace(/@.*/, '').split('/');
  const name = [service, instance === '_HOST' ? host : instance].join(process.platform === 'win32' ? '/' : '@');
  try {
    const client = await kerberos.initializeClient(name, { mechOID: kerberos[mechanism] });
    return { client, token: (await client.step('')) ?? '' };
  } catch (error) {
    throw new KeyprobeError(
      `Kerberos gave no ticket for ${name} (${messageOf(error)}). Run kinit, and check the URL's principal.`,
    );
  }
}

/** Good for one request, since a server takes the same token twice for a replay. */
export async function negotiateHeader(url: HiveUrl): Promise<string> {
  return `Negotiate ${(await startContext(url, 'GSS_MECH_OID_SPNEGO')).token}`;
}

/** SASL's GSSAPI mechanism (RFC 4752), with the ticket that kinit left. */
export async function gssapiMechanism(url: HiveUrl): Promise<SaslMechanism> {
  const { client, token } = await startContext(url, 'GSS_MECH_OID_KRB5');
  async function answer(challenge: string): Promise<string> {
    if (!client.contextComplete) return (await client.step(challenge)) ?? '';
    const offer = await client.unwrap(challenge);
    if (Buffer.from(offer, 'base64').readUInt8() & noSecurityLayer) return client.wrap(offer, {});
    throw new KeyprobeError(
      `${url.label} insists on saslQop=auth-int or auth-conf, which keyprobe does not speak. Use its HTTP transport or a TLS endpoint.`,
    );
  }
  return {
    name: 'GSSAPI',
    opening: Buffer.from(token, 'base64'),
    answer: async (challenge) => Buffer.from(await answer(challenge.toString('base64')), 'base64'),
  };
}
