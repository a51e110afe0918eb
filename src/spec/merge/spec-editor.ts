import { type Document, isCollection, isMap, isNode, isScalar, type Pair, type YAMLMap, type YAMLSeq } from 'yaml';
import { indent } from '../seed/yaml-text.js';
import { offsetOf, parseYaml, type YamlValue, yamlValue } from '../spec-yaml.js';

interface Edit {
  readonly from: number;
  readonly to: number;
  readonly text: string;
}

/** Lines `from` up to but not including `to`, counted from 0. */
export interface LineRange {
  readonly from: number;
  readonly to: number;
}

function toJson(value: YamlValue): string {
  if (Array.isArray(value)) return `[${value.map(toJson).join(', ')}]`;
  if (!(value instanceof Map)) return JSON.stringify(value);
  return `{${[...value].map(([key, item]) => `${toJson(key)}: ${toJson(item)}`).join(', ')}}`;
}

export const isComment = (line: string): boolean => line.trimStart().startsWith('#');
const isBlank = (line: string): boolean => line.trim() === '';
const depthOf = (line: string): number => line.search(/\S/);

function pairIn(map: unknown, key: string): Pair | undefined {
  return isMap(map) ? map.items.find((pair) => isScalar(pair.key) && pair.key.value === key) : undefined;
}

/** Adds to a spec by splicing its text. Printing the parsed document again would respell what the user wrote. */
export class SpecEditor {
  /** The text's lines, each with its ending. */
  readonly lines: readonly string[];
  private readonly starts: number[] = [0];
  private readonly document: Document.Parsed;
  private readonly ending: string;
  private readonly edits: Edit[] = [];

  constructor(private readonly text: string) {
    this.lines = text.split(/(?<=\n|\r(?!\n))/);
    for (const line of this.lines) this.starts.push((this.starts.at(-1) ?? 0) + line.length);
    this.ending = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
    this.document = parseYaml(text.replace(/\r(?!\n)/g, '\n'));
  }

  /** The lines of the entry at `path`, with the comments inside it and right below it. */
  linesOf(path: readonly string[]): readonly string[] {
    const key = pairIn(this.nodeAt(path.slice(0, -1)), path.at(-1) ?? '')?.key;
    const first = this.lineAt(offsetOf(key));
    let end = this.endOfBlock(first, this.columnAt(offsetOf(key)) + 1);
    while (isComment(this.lines[end] ?? '')) end++;
    return key ? this.lines.slice(first, end) : [];
  }

  /** Whether a field can grow without changing another place that shares it through an anchor or a merge. */
  canAdd(path: readonly string[], field: string): boolean {
    const owner = this.nodeAt(path);
    const value = pairIn(owner, field)?.value;
    if (!isMap(owner) || (owner.anchor && path.length > 0)) return false;
    if (!isNode(value)) return !pairIn(owner, '<<');
    return (isCollection(value) || isScalar(value)) && !value.anchor;
  }

  /** Appends entries or items, given in block style, to a field of the mapping at `path`. */
  add(path: readonly string[], field: string, lines: readonly string[]): void {
    const owner = this.nodeAt(path);
    if (lines.length === 0 || !isMap(owner)) return;
    const { key, value } = pairIn(owner, field) ?? {};
    if (!key) this.append(owner, [`${field}:`, ...indent(lines)]);
    else if (isCollection(value) && (owner.flow || value.items.length > 0)) this.append(value, lines);
    else this.fill(owner, key, value, lines);
  }

  removeLines({ from, to }: LineRange): void {
    this.edits.push({ from: this.starts[from] ?? 0, to: this.starts[to] ?? 0, text: '' });
  }

  /** Adds lines at the very end. */
  finishWith(lines: readonly string[]): void {
    this.insertLines(this.lines.length, lines);
  }

  toString(): string {
    let result = '';
    let done = 0;
    for (const { from, to, text } of this.edits.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
      result += this.text.slice(done, Math.max(done, from));
      const startsLine = from === this.text.length && text.endsWith(this.ending);
      if (startsLine && !/[\r\n]/.test(result.slice(-1))) result += this.ending;
      result += text;
      done = Math.max(done, to);
    }
    return result + this.text.slice(done);
  }

  private nodeAt(path: readonly string[]): unknown {
    return path.reduce<unknown>((node, key) => pairIn(node, key)?.value, this.document.contents);
  }

  private lineAt(offset: number): number {
    return this.starts.findLastIndex((start, line) => start <= offset && line < this.lines.length);
  }

  private columnAt(offset: number): number {
    const line = this.lineAt(offset);
    return this.text.slice(this.starts[line], offset).replace('\uFEFF', '').length;
  }

  /** The line after the last one, comments included, that is indented as deep as `depth`. */
  private endOfBlock(first: number, depth: number, isMember: (line: string) => boolean = () => true): number {
    let end = first + 1;
    for (let index = end; index < this.lines.length; index++) {
      const line = this.lines[index] ?? '';
      if (isBlank(line) || (isComment(line) && depthOf(line) < Math.max(depth, 1))) continue;
      if (depthOf(line) < depth || /^(---|\.\.\.)\s*$/.test(line) || !isMember(line)) break;
      end = index + 1;
    }
    return end;
  }

  private insertLines(before: number, lines: readonly string[]): void {
    const at = this.starts[before] ?? this.text.length;
    this.edits.push({ from: at, to: at, text: lines.map((line) => line + this.ending).join('') });
  }

  /** Flow style has no place for comments, so a commented-out model goes to the end of the file. */
  private inFlowStyle(lines: readonly string[]): string {
    const comments = lines.filter((line) => line.startsWith('#'));
    if (comments.length > 0) this.finishWith(comments);
    return lines.every((line) => isBlank(line) || isComment(line))
      ? '{}'
      : toJson(yamlValue(parseYaml(lines.join('\n'))));
  }

  private append(collection: YAMLMap | YAMLSeq, lines: readonly string[]): void {
    const start = offsetOf(collection);
    if (collection.flow) {
      const last: unknown = collection.items.at(-1);
      const lastNode = isMap(collection) ? (collection.items.at(-1)?.value ?? collection.items.at(-1)?.key) : last;
      const at = isNode(lastNode) ? (lastNode.range?.[1] ?? start) : start + 1;
      const inner = this.inFlowStyle(lines).slice(1, -1);
      if (inner !== '') this.edits.push({ from: at, to: at, text: last ? `, ${inner}` : inner });
      return;
    }
    const depth = this.columnAt(start);
    // A list's dashes may stand as deep as the fields that follow it.
    const isItem = (line: string): boolean => isMap(collection) || depthOf(line) > depth || /^\s*[-#]/.test(line);
    this.insertLines(this.endOfBlock(this.lineAt(start), depth, isItem), indent(lines, depth));
  }

  /** Gives a value to a field that has none, or an empty one. */
  private fill(owner: YAMLMap, key: unknown, value: unknown, lines: readonly string[]): void {
    const [from = 0, to = 0] = (isNode(value) && value.range) || [];
    if (owner.flow) {
      this.edits.push({ from, to, text: ` ${this.inFlowStyle(lines)}` });
      return;
    }
    if (to > from) this.edits.push({ from: this.text.slice(0, from).replace(/ $/, '').length, to, text: '' });
    const depth = this.columnAt(offsetOf(key));
    const end = this.endOfBlock(this.lineAt(Math.max(offsetOf(key), to > from ? to : 0)), depth + 1);
    const isFirst = end === this.lineAt(offsetOf(key)) + 1;
    this.insertLines(end, indent(isFirst && lines[0] === '' ? lines.slice(1) : lines, depth + 2));
  }
}
