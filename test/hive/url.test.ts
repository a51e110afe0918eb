import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chooseLogin } from '../../src/connectors/hive/login.js';
import { parseHiveUrl } from '../../src/connectors/hive/url.js';
import { scratchFolder } from '../support/cli.js';

test.each([
  ['hive://me@host/', { user: 'me', host: 'host', port: 10000, database: 'default', auth: 'plain', tls: undefined }],
  ['hive://me:p%40ss@[::1]:1/ods', { password: 'p@ss', host: '::1', port: 1, label: 'hive://[::1]:1/ods' }],
  ['jdbc:hive2://host:10000/ods;user=me;password=p@ss/w=rd', { user: 'me', password: 'p@ss/w=rd', database: 'ods' }],
  ['jdbc:hive2://host:10000/;auth=noSasl;', { auth: 'nosasl', database: 'default' }],
  ['jdbc:hive2://host:10000;principal=hive/_HOST@CORP', { auth: 'kerberos', principal: 'hive/_HOST@CORP' }],
  ['jdbc:hive2://host/ods;transportMode=http', { port: 10001, http: { path: '/cliservice' } }],
  ['hive://host/ods?transportMode=HTTP&httpPath=gateway/hive&ssl=true', { http: { path: '/gateway/hive' }, tls: {} }],
  ['jdbc:hive2://host/?hive.server2.transport.mode=http;hive.server2.thrift.http.path=x', { http: { path: '/x' } }],
  ['jdbc:hive2://host/;transportMode=http;http.header.X-Team=dw', { http: { headers: { 'X-Team': 'dw' } } }],
  ['jdbc:hive2://host/;AUTH=LDAP;fetchSize=50;socketTimeout=1500', { auth: 'password', socketTimeoutMs: 1500 }],
  ['hive://host/数仓', { database: '数仓' }],
])('reads %s', (url, expected) => {
  expect(parseHiveUrl(url)).toMatchObject(expected);
});

test('takes names with a dot as session settings', () => {
  const { settings } = parseHiveUrl(
    'jdbc:hive2://host/ods;hive.server2.proxy.user=etl?tez.queue.name=a;hiveconf:x.y=1%3B2',
  );
  expect(Object.fromEntries(settings)).toEqual({
    'hive.server2.proxy.user': 'etl',
    'tez.queue.name': 'a',
    'x.y': '1;2',
  });
});

test.each([
  ['jdbc:hive2://zk1:2181,zk2:2181/;serviceDiscoveryMode=zooKeeper', 'Name one HiveServer2 host'],
  ['jdbc:hive2://zk:2181/;serviceDiscoveryMode=zooKeeper;zooKeeperNamespace=hs2', 'Name one HiveServer2 host'],
  ['jdbc:hive2://host/;principal=hive/h@R;saslQop=auth-conf', 'use an endpoint with ssl=true'],
  ['jdbc:hive2://host/;ssl=true;twoWay=true', 'client certificate'],
  ['jdbc:hive2://host/;http.header.Authorization=Bearer x', 'KEYPROBE_TOKEN'],
  ['jdbc:hive2://host/;ssl=yes', 'true or false'],
  ['jdbc:hive2://host/;sssl=true', 'Did you mean "ssl"?'],
  ['jdbc:hive2://host/;auth=delegationToken', 'takes one of'],
  ['jdbc:hive2://host/;transportMode=grpc', 'binary or http'],
  ['jdbc:hive2://host/;socketTimeout=soon', 'milliseconds'],
  ['jdbc:hive2://host/#day=1', 'no Hive variables'],
  ['jdbc:hive2://', 'malformed'],
  ['hive://host/hive/ods', 'malformed'],
])('refuses %s with the next step', (url, advice) => {
  expect(() => parseHiveUrl(url)).toThrow(advice);
});

test('tells how to convert a Java trust store', () => {
  const store = join(scratchFolder(), 'trust.jks');
  writeFileSync(store, Buffer.from('feedfeed00000002', 'hex'));
  expect(() => parseHiveUrl(`jdbc:hive2://host/;ssl=true;sslTrustStore=${store};trustStorePassword=x`)).toThrow(
    'keytool',
  );
});

test('shows no part of a password, whichever separators it holds', () => {
  const separator = fc.constantFrom(...';?#&@/:,=% ');
  const shapes = fc.constantFrom(
    'hive://me:SECRET@host/ods',
    'jdbc:hive2://host/ods;password=SECRET',
    'hive://host?password=SECRET',
  );
  fc.assert(
    fc.property(shapes, separator, separator, (shape, first, second) => {
      let shown: string;
      try {
        shown = parseHiveUrl(shape.replace('SECRET', `zzz${first}zzz${second}zzz`)).label;
      } catch (error) {
        shown = error.message;
      }
      expect(shown).not.toContain('zzz');
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('sends a token only over HTTPS', () => {
  const login = (parameters) => chooseLogin(parseHiveUrl(`hive://host/;${parameters}`), { token: 'secret' });
  expect(login('transportMode=http;ssl=true')).toEqual({ kind: 'token', token: 'secret' });
  for (const parameters of ['', 'ssl=true', 'transportMode=http']) {
    expect(() => login(parameters)).toThrow('only over HTTPS');
  }
});
