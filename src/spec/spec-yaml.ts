import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  type Node,
  Parser,
} from 'yaml';
import { KeyprobeError } from '../errors.js';
import { formatCount } from '../wording.js';

export const specLimits = { bytes: 8 * 2 ** 20, tokens: 1_000_000, depth: 32, values: 250_000 } as const;

/** A fault at one character of a spec's text. */
export class YamlFault extends KeyprobeError {
  constructor(
    readonly offset: number,
    message: string,
  ) {
    super(message);
  }
}

/** Mappings keep their order and any key; scalars are the text that was written; null is a value left empty. */
export type YamlValue = string | null | YamlValue[] | Map<string, YamlValue>;

const tooDeep = `It is nested more than ${specLimits.depth} levels deep, and a spec needs six. Check the brackets and aliases.`;

const advice: Readonly<Record<string, string>> = {
  TAB_AS_INDENT: 'This line is indented with a tab, which YAML does not allow. Indent it with spaces.',
  BLOCK_AS_IMPLICIT_KEY: 'A mapping cannot start here. Check the indentation, and quote text that holds ": ".',
};

function syntaxFault(text: string, offset: number, code: string, message: string): YamlFault {
  const [line = ''] = text.slice(text.lastIndexOf('\n', offset) + 1).split('\n', 1);
  const lookalike = /^ *[\u00a0\u3000]|^[^#"':]*(:[\u00a0\u3000]|：)/.test(line)
    ? 'This line has a no-break or full-width character where YAML needs a plain space or colon. Type it again.'
    : undefined;
  return new YamlFault(offset, lookalike ?? advice[code] ?? `This is not valid YAML: ${message}.`);
}

/** The limits are checked token by token, before a tree is built that would not fit in memory or on the stack. */
function* boundedTokens(text: string): Generator<CST.Token> {
  const parser = new Parser();
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      if (token.type === 'error') throw syntaxFault(text, token.offset, token.type, token.message);
      yield token;
    }
    if (parser.stack.length > specLimits.depth + 2) throw new YamlFault(parser.offset, tooDeep);
    if (++count > specLimits.tokens) {
      throw new YamlFault(parser.offset, `It has more than ${formatCount(specLimits.tokens)} tokens. Split the spec.`);
    }
  }
  yield* parser.end();
}

export function parseYaml(text: string): Document.Parsed {
  // Repeated keys are found by `yamlValue`: the library's own check takes quadratic time.
  const composer = new Composer({ schema: 'failsafe', uniqueKeys: false });
  // Left alone, the composer collects every error, and a million of them take gigabytes.
  let fault: YamlFault | undefined;
  Object.assign(composer, {
    onError(at: number | [number] | { offset: number }, code: string, message: string, isWarning?: boolean): void {
      if (isWarning) return;
      fault ??= syntaxFault(text, typeof at === 'number' ? at : 'offset' in at ? at.offset : at[0], code, message);
      throw fault;
    },
  });
  const [document, second] = composer.compose(boundedTokens(text), true, text.length);
  if (!document) throw new YamlFault(0, 'It is empty.');
  const [error] = document.errors;
  if (error) throw syntaxFault(text, error.pos[0], error.code, error.message);
  if (second && yamlValue(second)) {
    throw new YamlFault(second.range[0], 'A second YAML document starts here. Remove the --- line.');
  }
  return document;
}

export function offsetOf(node: unknown): number {
  return (isNode(node) && node.range?.[0]) || 0;
}

function isLeftEmpty(node: unknown): boolean {
  return node === null || (isScalar(node) && node.type === 'PLAIN' && /^(|~|null)$/.test(String(node.value)));
}

/** The document's data, with aliases and `<<` merges expanded. */
export function yamlValue(document: Document.Parsed): YamlValue {
  const anchors = new Map<string, { readonly value: YamlValue; readonly size: number }>();
  let size = 0;

  function grow(node: Node, values: number): void {
    size += values;
    if (size <= specLimits.values) return;
    const limit = formatCount(specLimits.values);
    throw new YamlFault(
      offsetOf(node),
      `It has more than ${limit} values once its aliases are expanded. Split the spec.`,
    );
  }

  function expand(node: Node, name: string): YamlValue {
    const anchor = anchors.get(name);
    if (!anchor)
      throw new YamlFault(offsetOf(node), `No &${name} ends before this alias. Quote text that starts with *.`);
    grow(node, anchor.size);
    return anchor.value;
  }

  function mapping(pairs: readonly { key: unknown; value: unknown }[]): YamlValue {
    const entries = new Map<string, YamlValue>();
    const inherited: YamlValue[] = [];
    for (const pair of pairs) {
      const key = convert(pair.key);
      if (typeof key !== 'string') throw new YamlFault(offsetOf(pair.key), 'A name must be text. Put it in quotes.');
      if (entries.has(key)) throw new YamlFault(offsetOf(pair.key), `"${key}" stands here twice. Keep one of them.`);
      const value = isLeftEmpty(pair.value) ? null : convert(pair.value);
      const merged = key === '<<' && isScalar(pair.key) && pair.key.type === 'PLAIN' ? [value].flat() : [];
      if (merged.length > 0 && merged.every((item) => item instanceof Map)) inherited.push(...merged);
      else entries.set(key, value);
    }
    for (const [key, value] of inherited.flatMap((item) => (item instanceof Map ? [...item] : []))) {
      if (!entries.has(key)) entries.set(key, value);
    }
    return entries;
  }

  function convert(node: unknown): YamlValue {
    if (!isNode(node)) return null;
    if (isAlias(node)) return expand(node, node.source);
    const before = size;
    grow(node, 1);
    const value = isMap(node) ? mapping(node.items) : isSeq(node) ? node.items.map(convert) : String(node.source ?? '');
    if (node.anchor) anchors.set(node.anchor, { value, size: size - before });
    return value;
  }

  return convert(document.contents);
}

/** Where a path's last key or item is written or, if it is not, the nearest one above it. */
export function offsetOfPath(document: Document.Parsed, path: readonly PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = offsetOf(node);
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
    const item = isSeq(node) ? node.items[Number(step)] : undefined;
    if (!pair && !item) break;
    offset = offsetOf(pair?.key ?? item);
    node = pair?.value ?? item;
  }
  return offset;
}
