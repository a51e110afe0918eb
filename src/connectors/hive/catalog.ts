import { parseColumnType } from '../../dialects/column-type.js';
import type { Dialect } from '../../dialects/dialect.js';
import type { Column, Connection, Row } from '../connection.js';
import { locateTables, qualify } from '../remote/locate.js';

const nullPartition = '__HIVE_DEFAULT_PARTITION__';

/** DESCRIBE's rows, under the heading of each section. The columns come first, under none. */
function readSections(rows: readonly Row[]): Map<string, string[][]> {
  let section: string[][] = [];
  const sections = new Map([['', section]]);
  for (const row of rows) {
    const cells = row.map((cell) => cell?.trim() ?? '');
    const [name = '', type = ''] = cells;
    if (name.startsWith('# ') && type === '') {
      section = [];
      sections.set(name.slice(2), section);
    } else if (type !== '' && name !== '# col_name') section.push(cells);
  }
  return sections;
}

function readColumn([name = '', type = '', comment]: readonly string[]): Column {
  return { name, type: parseColumnType(type), ...(comment && comment !== 'from deserializer' && { comment }) };
}

/** `dt=2021-01-01/city=a%2Fb`. Only ASCII is ever escaped, a character at a time. */
function readPartitionName(name: string): Row {
  return name.split('/').map((part) => {
    const value = part.slice(part.indexOf('=') + 1);
    if (value === nullPartition) return null;
    return value.replace(/%([0-9A-F]{2})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
  });
}

export function hiveCatalog(
  dialect: Dialect,
  database: string,
): Pick<Connection, 'locate' | 'describe' | 'listPartitions'> {
  const place = { levels: ['database'], home: [database] };
  const path = (parts: readonly string[]): string => parts.map((part) => dialect.name(part)).join('.');
  return {
    locate: (patterns, run) =>
      locateTables(patterns, {
        ...place,
        async listTables(schema) {
          const rows = await run(`show tables in ${path(schema)}`);
          // Spark's rows are (database, table, is temporary).
          return rows.flatMap((row) => row[dialect.engine === 'spark' ? 1 : 0] ?? []);
        },
      }),

    async describe(ref, run) {
      const { schema, table } = qualify(ref.source, place);
      const relation = path([...schema, table]);
      const sections = readSections(await run(`describe ${relation}`));
      const columns = (sections.get('') ?? []).map(readColumn);
      const partitionColumns = (sections.get('Partition Information') ?? []).map(([name = '']) => ({ name }));
      return { ...ref, relation, columns, partitionColumns };
    },

    async listPartitions(table, run) {
      if (table.partitionColumns.length === 0) return [];
      return (await run(`show partitions ${table.relation}`)).map(([name]) => readPartitionName(name ?? ''));
    },
  };
}
