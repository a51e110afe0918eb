import { parseColumnType } from '../../dialects/column-type.js';
import type { Column, Row, Table } from '../connection.js';
import type { Constraints } from './declared-keys.js';
import type { HiveEngine } from './settings.js';

type Cells = readonly [string, string, string];

function unescapeJava(text: string): string {
  return text.replace(/\\(?:u[0-9a-fA-F]{4}|["\\bfnrt])/g, (sequence) => JSON.parse(`"${sequence}"`));
}

/** The rows under each heading. The columns come first, under none. */
function readSections(rows: readonly Row[], engine: HiveEngine): Map<string, Cells[]> {
  let section: Cells[] = [];
  const sections = new Map([['', section]]);
  for (const row of rows) {
    // Hive pads its cells and escapes comments. On Spark, spaces are part of a name.
    const [name = '', type = '', comment = ''] = row.map((cell) => (engine === 'hive' ? cell?.trim() : cell) ?? '');
    if (name.startsWith('# ') && type === '') {
      section = [];
      sections.set(name.slice(2), section);
    } else if (type !== 'data_type' && name + type + comment !== '') {
      section.push([name, type, engine === 'hive' ? unescapeJava(comment) : comment]);
    }
  }
  return sections;
}

function readColumns(rows: readonly Cells[] = []): Column[] {
  const columns: { name: string; type: string; lines: string[] }[] = [];
  for (const [name, type, comment] of rows) {
    // Before version 4, Hive gives each further line of a comment a row of its own.
    if (name === '') columns.at(-1)?.lines.push(comment);
    else columns.push({ name, type, lines: [comment] });
  }
  return columns.map(({ name, type, lines }) => {
    const comment = lines.join('\n').replace(/^from deserializer$/, '');
    return { name, type: parseColumnType(type), ...(comment && { comment }) };
  });
}

function readTableComment(details: readonly Cells[], engine: HiveEngine): string | undefined {
  if (engine === 'spark') return details.find(([name]) => name === 'Comment')?.[1];
  return details.find(([name, parameter]) => name === '' && parameter === 'comment')?.[2];
}

/** Reads the answer to DESCRIBE FORMATTED, the one statement that tells columns, partitioning and comments at once. */
export function readDescription(
  rows: readonly Row[],
  engine: HiveEngine,
): Pick<Table, 'columns' | 'partitionColumns' | 'comment'> & { constraints?: Constraints } {
  const sections = readSections(rows, engine);
  const stored = readColumns(sections.get(''));
  const partitioning = readColumns(sections.get('Partition Information'));
  const comment = readTableComment(sections.get('Detailed Table Information') ?? [], engine);
  return {
    // Spark lists partition columns twice, and Hive only apart.
    columns: [...stored, ...partitioning.filter(({ name }) => !stored.some((column) => column.name === name))],
    partitionColumns: partitioning.map(({ name }) => ({ name })),
    ...(comment && { comment }),
    constraints: sections.has('Constraints') ? 'declared' : sections.has('View Information') ? 'unknown' : undefined,
  };
}
