import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { qualify, splitQualifiedName } from '../../src/connectors/remote/locate.js';
import { connectionHeaders } from '../../src/connectors/trino/headers.js';
import { readSettings } from '../../src/connectors/trino/settings.js';
import { KeyprobeError } from '../../src/errors.js';
import { scratchFolder } from '../support/cli.js';

test.each([
  ['trino://me@db', {}, 'http://db:8080'],
  ['trino://me@db:443', {}, 'https://db:443'],
  ['trino://me@[::1]:9000/hive', {}, 'http://[::1]:9000'],
  ['trino://me@db:8443', { password: 'p' }, 'https://db:8443'],
  ['trino://db', { token: 't' }, 'https://db:443'],
  ['jdbc:trino://db:8443?ssl=TRUE', {}, 'https://db:8443'],
  ['jdbc:trino://db:8443?extraCredentials=key:value', {}, 'https://db:8443'],
])('%s with %o goes to %s, verified', (url, options, origin) => {
  expect(readSettings(url, options)).toMatchObject({ origin, verification: 'full' });
});

test('JDBC parameters become headers', () => {
  const url =
    'jdbc:trino://db:443/Hive/ods?user=me&sessionUser=etl&accessToken=a+b&roles=hive:admin;system:all&clientTags=x,y&applicationNamePrefix=ci-&timezone=Asia/Tokyo';
  expect(connectionHeaders(readSettings(url, { password: 'unused' }))).toMatchObject({
    Authorization: 'Bearer a+b',
    'X-Trino-User': 'etl',
    'X-Trino-Catalog': 'hive',
    'X-Trino-Schema': 'ods',
    'X-Trino-Role': 'hive=ROLE%7Badmin%7D,system=ALL',
    'X-Trino-Client-Tags': 'x,y',
    'X-Trino-Client-Info': expect.stringMatching(/^keyprobe run /),
    'X-Trino-Source': 'ci-keyprobe',
    'X-Trino-Time-Zone': 'UTC',
  });
});

test.each([
  ['trino://me:p@db?SSL=false', 'never sends a password'],
  ['trino://db?SSL=false&accessToken=t', 'never sends a password'],
  ['trino://db?SSL=yes', 'true or false'],
  ['trino://db?SSL=true&ssl=false', 'twice'],
  ['trino://db?SSLVerification=off', 'FULL, CA or NONE'],
  ['trino://db?KerberosRemoteServiceName=trino', 'KerberosRemoteServiceName'],
  ['trino://db?SSLKeyStorePath=me.jks', 'SSLKeyStorePath'],
  ['trino://db?socksProxy=gate:1080', 'socksProxy'],
  ['trino://db?sessionProperties=a=1', 'name:value'],
  ['trino://db?ca=/no/such.pem', 'Cannot read the CA file'],
  ['trino://db/a/b/c', 'malformed'],
  ['trino://db/hive;password=p', 'malformed'],
  ['trino://张三@db', 'Latin letters'],
])('%s is refused', (url, message) => {
  expect(() => connectionHeaders(readSettings(url, {}))).toThrow(message);
});

test('a Java trust store gets the command that converts it', () => {
  const store = join(scratchFolder(), 'trust.jks');
  writeFileSync(store, Buffer.from('feedfeed', 'hex'));
  expect(() => readSettings(`trino://db?SSLTrustStorePath=${store}`, {})).toThrow('keytool');
});

test('no part of a password shows, however it breaks its URL', () => {
  const piece = fc.constantFrom('zq', '77', '/', '?', '#', '@', ':', '&', '=', '%', '%ff', ';', ' ', '\\', '[');
  const places = [(p) => `trino://me:${p}@db:8443/hive`, (p) => `jdbc:trino://db/hive?password=${p}&user=me`];
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1, maxLength: 6 }), fc.constantFrom(...places), (pieces, place) => {
      let shown = '';
      try {
        shown = readSettings(place(pieces.join('')), {}).label;
      } catch (error) {
        expect(error).toBeInstanceOf(KeyprobeError);
        shown = error.message;
      }
      expect(shown).not.toMatch(/zq|77/);
    }),
    { seed: 1, numRuns: 20_000 },
  );
});

test('names are split at dots outside quotes, and completed from the URL', () => {
  expect(splitQualifiedName('a."b.""c".`d.e`')).toEqual(['a', 'b."c', 'd.e']);
  for (const name of ['', 'a..b', 'a.', '"a']) expect(() => splitQualifiedName(name)).toThrow('not a table name');
  const catalog = { levels: ['catalog', 'schema'], home: ['hive'] };
  expect(qualify('ods.t', catalog)).toEqual({ schema: ['hive', 'ods'], table: 't' });
  expect(() => qualify('t', catalog)).toThrow('names no schema');
  expect(() => qualify('a.b.c.d', catalog)).toThrow('too many parts');
});
