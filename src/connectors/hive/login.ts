import { KeyprobeError } from '../../errors.js';
import type { ConnectOptions } from '../connection.js';
import type { HiveUrl } from './url.js';

export type Login =
  | { readonly kind: 'plain'; readonly password?: string }
  | { readonly kind: 'nosasl'; readonly password?: string }
  | { readonly kind: 'token'; readonly token: string }
  | { readonly kind: 'kerberos' };

/** A server and the way into it. */
export interface Endpoint {
  readonly url: HiveUrl;
  readonly login: Login;
}

export class LoginRefused extends KeyprobeError {
  override name = 'LoginRefused';
}

/** A server that checks no passwords still rejects an empty one. */
export const placeholderPassword = 'anonymous';

export function chooseLogin(url: HiveUrl, options: ConnectOptions): Login {
  if (url.auth === 'kerberos') return { kind: 'kerberos' };
  const password = url.password ?? (options.password || undefined);
  const token = url.token ?? (options.token || undefined);
  if (url.auth === 'token' || (url.auth === 'plain' && token && !password)) {
    if (!token) throw new KeyprobeError('The URL asks for auth=jwt, but there is no token. Set KEYPROBE_TOKEN.');
    if (url.http && url.tls) return { kind: 'token', token };
    throw new KeyprobeError(
      'A token is sent to Hive only over HTTPS. Add ;transportMode=http;ssl=true to the URL, or unset KEYPROBE_TOKEN.',
    );
  }
  return { kind: url.auth === 'nosasl' ? 'nosasl' : 'plain', password };
}

export function loginRefused({ url, login }: Endpoint, reason: string): LoginRefused {
  const advice = {
    plain: 'Check the user and KEYPROBE_PASSWORD. For Kerberos, add ;principal=hive/HOST@REALM to the URL.',
    nosasl: 'Check the user and KEYPROBE_PASSWORD.',
    token: 'Check that KEYPROBE_TOKEN is current.',
    kerberos: "Check your ticket with klist, and the URL's principal.",
  }[login.kind];
  return new LoginRefused(`${url.label} refused the login (${reason}). ${advice}`);
}
