import { printable } from '../../printable.js';
import { orphanTag } from '../outline/links.js';
import type { Entity, Relationship, Relationships } from '../outline/relationships.js';
import { standing } from '../outline/verdict.js';

/** Mermaid's default `maxTextSize`: past it, an error is drawn in place of the diagram. */
const longestDiagram = 50_000;

/** Mermaid reads `#35;` as a character. It looks for "direction LR" even inside quotes. */
function quoted(text: string): string {
  const special = /[^\p{L}\p{N}_ ,.()]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|(?<=direction) |(?<=^\d+)[.)]/giu;
  return `"${printable(text).replace(special, (character) => `#${character.codePointAt(0)};`) || ' '}"`;
}

/** An attribute's name cannot be quoted, so an unusual one goes into the comment beside it. */
function attribute(column: string, type: string, mark: string): string {
  const isPlain = (word: string): boolean => /^[a-z]\w*$/i.test(word) && !/^(?:[pfu]k|\w*direction)$/i.test(word);
  const [base = ''] = type.split(/[ (<]/);
  const kind = isPlain(base) ? base : 'column';
  return isPlain(column) ? `${kind} ${column} ${mark}` : `${kind} _ ${mark} ${quoted(column)}`;
}

function entityLines({ id, name, key, table }: Entity): string[] {
  const label = table && table.verdict !== 'key' ? `${name} (${standing(table).label})` : name;
  const typeOf = (column: string): string => table?.columns.find((each) => each.name === column)?.type ?? '';
  const attributes = key.map((column) => `    ${attribute(column, typeOf(column), 'PK')}`);
  return [`  ${id}[${quoted(label)}] {`, ...attributes, '  }'];
}

function linkLine({ child, parent, link }: Relationship): string {
  const optional = link.orphanRows > 0 || (link.nullRows ?? 0) > 0;
  const orphans = link.orphanRows > 0 ? ` (${orphanTag(link)})` : '';
  return `  ${parent.id} ${optional ? '|o' : '||'}--o{ ${child.id} : ${quoted(link.columns.join(', ') + orphans)}`;
}

export function mermaidDiagram({ entities, links }: Relationships): string {
  const source = ['erDiagram', ...entities.flatMap(entityLines), ...links.map(linkLine)].join('\n');
  if (source.length > longestDiagram)
    return 'There are too many links for a Mermaid diagram. The HTML report draws them.';
  return `\`\`\`mermaid\n${source}\n\`\`\``;
}
