import type { Connection, Row } from '../connectors/connection.js';
import type { ModellingDialect } from '../dialects/modelling/modelling-dialect.js';

/** One connection, on which statements run in turn. */
export interface Session {
  readonly connection: Connection;
  run(sql: string): Promise<readonly Row[]>;
}

/** A session with the place in which it builds. */
export interface Site extends Session {
  readonly dialect: ModellingDialect;
}

export function openSession(connection: Connection, signal?: AbortSignal, onSql?: (sql: string) => void): Session {
  return {
    connection,
    async run(sql) {
      signal?.throwIfAborted();
      onSql?.(sql);
      return (await connection.execute(sql, signal)).rows;
    },
  };
}

export async function runCount(session: Session, sql: string): Promise<number> {
  return Number((await session.run(sql))[0]?.[0]);
}
