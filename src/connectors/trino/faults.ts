import { KeyprobeError } from '../../errors.js';
import { isPassingStatus, PassingFault, readRetryAfter } from '../remote/retry.js';
import type { TrinoSettings } from './settings.js';

export interface Answer {
  readonly status: number;
  readonly headers: Readonly<Record<string, unknown>>;
  readonly body: string;
}

export class LoginRefused extends KeyprobeError {}

/** A passing fault after which the server is known not to have the request. */
export class NotDelivered extends PassingFault {}

/** The server no longer knows the query, as after a restart. */
export class QueryForgotten extends KeyprobeError {}

function excerpt(body: string): string {
  const text = body
    .replace(/<(style|script|head)\b.*?<\/\1>|<[^>]*>/gis, ' ')
    .replace(/\s+/g, ' ')
    .trim();
  return text === '' ? '' : `: ${text.length > 300 ? `${text.slice(0, 300)}...` : text.replace(/\.$/, '')}`;
}

function loginAdvice({ origin, password, token }: TrinoSettings): string {
  if (token) return 'Check the token and its expiry.';
  if (password) return 'Check the user name and the password.';
  return `Set KEYPROBE_PASSWORD or KEYPROBE_TOKEN${origin.startsWith('https') ? '' : ", and use the server's HTTPS port"}.`;
}

/** Why an answer that holds no page is of no use. Its body has been redacted. */
export function answerFault({ status, headers, body }: Answer, settings: TrinoSettings): KeyprobeError {
  const said = `${settings.label} answered HTTP ${status}${excerpt(body)}.`;
  if (status === 200) {
    // JSON may hold rows, which an error must not show.
    const content = /^\s*[{[]/.test(body) ? '' : excerpt(body);
    return new PassingFault(
      `${settings.label} answered with something other than a Trino result${content}. Check the address and any gateway before it.`,
    );
  }
  if (isPassingStatus(status)) {
    return new (status === 429 ? NotDelivered : PassingFault)(said, readRetryAfter(headers['retry-after']));
  }
  if (status === 401) return new LoginRefused(`${said} ${loginAdvice(settings)}`);
  if (status === 403) return new KeyprobeError(`${said} ${loginAdvice(settings)}`);
  if (status === 404 || status === 410) return new QueryForgotten(`${said} Check that a Trino coordinator runs there.`);
  if (status >= 300 && status < 400) {
    const location = String(headers.location);
    const target = URL.canParse(location) ? new URL(location).origin : 'another page';
    return new KeyprobeError(
      `${settings.label} redirects to ${target}, and keyprobe follows no redirect. Put the coordinator's own address in the URL.`,
    );
  }
  return new KeyprobeError(said);
}

const neverConnected = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'EHOSTUNREACH', 'ENETUNREACH'];

/** Why a request got no answer. Until the server has answered once, a wrong address is likelier than an outage. */
export function networkFault(code: string, message: string, settings: TrinoSettings, reached: boolean): KeyprobeError {
  const said = `Cannot reach ${settings.label} (${message.trim() || code}).`;
  if (/CERT|UNABLE_TO_|SELF_SIGNED/.test(code)) {
    const advice = code.includes('ALTNAME')
      ? 'Use a host name that the certificate lists.'
      : "Add SSLTrustStorePath=FILE to the URL, with your CA's certificate as PEM.";
    return new KeyprobeError(`The certificate of ${settings.label} is not trusted (${message}). ${advice}`);
  }
  if (!reached && /wrong version number|packet length too long/.test(message)) {
    return new KeyprobeError(
      `${settings.label} does not speak TLS, and keyprobe never sends a password or a token unencrypted. ` +
        "Use the server's HTTPS port, or connect with no secret and no SSL parameter.",
    );
  }
  if (neverConnected.includes(code)) {
    return reached ? new NotDelivered(said) : new KeyprobeError(`${said} Check the host and the port.`);
  }
  const mayNeedTls = !reached && settings.origin.startsWith('http:');
  const advised = mayNeedTls ? `${said} If that port serves HTTPS, add SSL=true to the URL.` : said;
  return mayNeedTls && code.startsWith('HPE_') ? new KeyprobeError(advised) : new PassingFault(advised);
}
