import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { jsonSchemas } from '../../src/spec/json-schemas.js';
import { parseSpec, readSpec } from '../../src/spec/read-spec.js';
import { root, scratchFolder } from '../support/cli.js';

const shop = readFileSync(join(root, 'fixtures/shop/model.yaml'), 'utf8');
const withModel = (...lines) =>
  [
    'version: 1',
    'models:',
    '  dim_a:',
    '    source: a.csv',
    '    businessKey: [id]',
    ...lines.map((line) => `    ${line}`),
  ].join('\n');
const modelOf = (...lines) => parseSpec(withModel(...lines)).models[0];

function saved(content) {
  const path = join(scratchFolder(), 'model.yaml');
  writeFileSync(path, content);
  return path;
}

describe('what is written stays text', () => {
  test('codes and true values', () => {
    const { columns } = modelOf(
      'columns:',
      '  a: { codes: { 01: x, 1.0: no, 1: 007, 2: , 0x1F: z } }',
      '  b: { trueWhen: [1.0, TRUE, 1e3] }',
    );
    expect([...columns.get('a').codes]).toEqual([
      ['01', 'x'],
      ['1.0', 'no'],
      ['1', '007'],
      ['0x1F', 'z'],
    ]);
    expect(columns.get('b').trueWhen).toEqual(['1.0', 'TRUE', '1e3']);
  });

  test('names, in their order', () => {
    const names = ['b', '2', '01', 'true', 'null', '__proto__', 'constructor'];
    const columns = `{ ${names.map((name) => `${name}: { type: int }`).join(', ')} }`;
    const body = `{ source: s, businessKey: [${names.join()}], columns: ${columns} }`;
    const { models } = parseSpec(`version: 1\nmodels:\n${names.map((name) => `  ${name}: ${body}\n`).join('')}`);
    expect(models.map(({ name }) => name)).toEqual(names);
    expect(models[0].businessKey).toEqual(names);
    expect([...models[0].columns.keys()]).toEqual(names);
  });
});

test.each([
  ['0', 0],
  ['25', 25],
  ['0.01', 0.01],
  ['1%', 0.01],
  ['0.7 %', 0.007],
  ['100%', Number.MAX_SAFE_INTEGER],
])('maxOrphans: %s', (written, meant) => {
  expect(
    modelOf(`foreignKeys: [{ columns: up, model: dim_a, maxOrphans: ${written} }]`).foreignKeys[0].maxOrphans,
  ).toBe(meant);
});

test('orderBy is one term or several', () => {
  expect(modelOf('dedupe: { orderBy: a desc }').dedupe.orderBy).toEqual(['a desc']);
  expect(modelOf('dedupe: { orderBy: [a desc, b] }').dedupe.orderBy).toEqual(['a desc', 'b']);
});

test('anchors and merges share fields', () => {
  const { models } = parseSpec(
    'version: 1\nmodels:\n  a: &base { source: a, businessKey: [id] }\n  b: { source: b, <<: *base }',
  );
  expect(models[1]).toMatchObject({ source: 'b', businessKey: ['id'] });
});

test.each([
  [withModel('histroy: { kind: snapshot }'), /^spec:6:5: .*Did you mean "history"/],
  [withModel('foreignkeys: []'), /^spec:6:5: .*as "foreignKeys"/],
  [withModel('__proto__: { role: fact }'), /^spec:6:5: .*no field "__proto__"/],
  [withModel('role: dim'), /^spec:6:5: models.dim_a.role: Write fact or dimension/],
  [withModel('history: { kind: versions }'), /^spec:6:5: .*need a column/],
  [withModel('history: { kind: snapshot, column: id }'), /^spec:5:5: .*is the history column/],
  [withModel('foreignKeys:', '  - { columns: [x], model: dim_b }'), /^spec:7:25: .*Did you mean "dim_a"/],
  [withModel('foreignKeys:', '  - { columns: [x, y], model: dim_a }'), /^spec:7:11: .*List 1 column/],
  [withModel('foreignKeys:', '  - { columns: [x], model: dim_a, maxOrphans: 1.5 }'), /^spec:7:39: .*such as 1%/],
  [withModel('columns: { a: { codes: { 1: x }, trueWhen: [1] } }'), /Keep codes or trueWhen/],
  [withModel('source: b.csv'), /^spec:6:5: "source" stands here twice/],
  [withModel('where: [a]'), /^spec:6:5: .*Write one value/],
  [withModel('columns: *none'), /^spec:6:14: No &none/],
  ['version: 1\nmodels:\n  a: { source: a }', /^spec:3:3: models.a.businessKey: This field is missing/],
  ['version: 1\nmodels:\n  DIM_DATE: { source: a, businessKey: a }', /^spec:3:3: .*Rename this model/],
  ['version: 1\nmodels:\n\ta: {}', /^spec:3:1: .*indented with a tab/],
  ['version: 2\nlayers: {}', /^spec:1:1: version: .*version 2.*Upgrade keyprobe\.$/],
  ['version:\u00a01\nmodels:', /^spec:1:1: .*no-break/],
  ['models: {}', /Write version: 1/],
  ['id,name\n1,a\n', /This is not a spec/],
  ['', /This is not a spec/],
  ['version: 1\n---\nversion: 1', /^spec:2:1: A second YAML document/],
])('a fault is placed and explained: %#', (text, message) => {
  expect(() => parseSpec(text)).toThrow(message);
});

test.each([
  ['a byte order mark', `\uFEFF${shop}`],
  ['CRLF', shop.replaceAll('\n', '\r\n')],
  ['CR', shop.replaceAll('\n', '\r')],
  ['UTF-16LE', Buffer.from(`\uFEFF${shop}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\uFEFF${shop}`, 'utf16le').swap16()],
  ['document markers', `---\n${shop}...\n`],
])('a spec saved with %s reads as the clean one', async (_, content) => {
  expect(await readSpec(saved(content))).toEqual(parseSpec(shop));
});

describe('limits', () => {
  const bomb = Array.from({ length: 12 }, (_, i) => `a${i + 1}: &a${i + 1} [${`*a${i},`.repeat(9)}]`).join('\n');
  test.each([
    ['size', '#'.repeat(9 * 2 ** 20), /larger than a spec may be \(8 MB\)/],
    ['brackets', `a: ${'['.repeat(100_000)}`, /nested more than 32 levels/],
    ['dashes', '- '.repeat(100_000), /nested more than 32 levels/],
    ['aliases', `a0: &a0 x\n${bomb}`, /once its aliases are expanded/],
    ['a flood of faults', `a: [${','.repeat(500_000)}]`, /:1:6: This is not valid YAML/],
    ['an alias inside its anchor', 'a: &a [*a]', /No &a ends before/],
    ['another encoding', Buffer.from([0x23, 0xb6, 0xa9, 0xb5, 0xa5]), /Save the spec as UTF-8/],
  ])('%s', async (_, content, message) => {
    await expect(readSpec(saved(content))).rejects.toThrow(message);
  });
});

describe('JSON Schemas', () => {
  test.each(Object.entries(jsonSchemas()))('%s is current (node scripts/write-schemas.js)', (file, schema) => {
    expect(JSON.parse(readFileSync(join(root, 'schemas', file), 'utf8'))).toEqual(schema);
  });

  test('an editor accepts the example and marks a mistyped field', () => {
    const accepts = new Ajv({ allowUnionTypes: true }).compile(jsonSchemas()['spec.schema.json']);
    expect(accepts(parse(shop))).toBe(true);
    expect(accepts(parse(shop.replace('trueWhen', 'trueIf')))).toBe(false);
  });
});
