import { nullPartitionFolder } from '../../dialects/hive.js';
import { dialects } from '../../dialects/index.js';
import { messageOf } from '../../errors.js';
import type { Connection, Row } from '../connection.js';
import { locateTables, qualify } from '../remote/locate.js';
import type { DeclaredKeys } from './declared-keys.js';
import { readDescription } from './description.js';
import type { HiveEngine } from './settings.js';

/** Spark's words for a table whose partitions the metastore does not hold, such as one of Delta Lake or Iceberg. */
const partitionsUnlisted = /partition management|partition metadata is not stored/i;

/** `dt=2021-01-01/city=a%2Fb`. Only ASCII is ever escaped, a character at a time. */
function readPartitionName(name: string): Row {
  return name.split('/').map((part) => {
    const value = part.slice(part.indexOf('=') + 1);
    if (value === nullPartitionFolder) return null;
    return value.replace(/%([0-9A-F]{2})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
  });
}

export function hiveCatalog(
  engine: HiveEngine,
  database: string,
  declaredKeys: DeclaredKeys,
): Pick<Connection, 'locate' | 'describe' | 'listPartitions'> {
  const dialect = dialects[engine];
  const place = { levels: ['database'], home: [database] };
  const path = (parts: readonly string[]): string => parts.map((part) => dialect.name(part)).join('.');
  return {
    locate: (patterns, run) =>
      locateTables(patterns, {
        ...place,
        async listTables(schema) {
          const rows = await run(`show tables in ${path(schema)}`);
          // Spark's rows are (database, table, is temporary).
          return rows.flatMap((row) => row[engine === 'spark' ? 1 : 0] ?? []);
        },
      }),

    async describe(ref, run) {
      const { schema, table } = qualify(ref.source, place);
      const relation = path([...schema, table]);
      const { constraints, ...description } = readDescription(await run(`describe formatted ${relation}`), engine);
      if (constraints && engine === 'hive') declaredKeys.note(table, constraints);
      return { ...ref, relation, ...description };
    },

    async listPartitions({ relation, partitionColumns }, run) {
      if (partitionColumns.length === 0) return [];
      try {
        return (await run(`show partitions ${relation}`)).map(([name]) => readPartitionName(name ?? ''));
      } catch (error) {
        if (!partitionsUnlisted.test(messageOf(error))) throw error;
        const names = partitionColumns.map(({ name }) => dialect.name(name));
        return [...(await run(`select distinct ${names.join(', ')} from ${relation}`))];
      }
    },
  };
}
