import { createRequire } from 'node:module';

/** DuckDB is opened bare, so that no baseline pays for keyprobe's own start-up. */
async function openDuckDb(path, signal) {
  // An import would first scan the package for its exports, and so raise the floor.
  const { DuckDBInstance } = createRequire(import.meta.url)('@duckdb/node-api');
  const instance = await DuckDBInstance.create(path);
  return {
    async execute(sql) {
      signal?.throwIfAborted();
      const connection = await instance.connect();
      const interrupt = () => connection.interrupt();
      signal?.addEventListener('abort', interrupt);
      try {
        return { rows: (await connection.runAndReadAll(sql)).getRowsJson() };
      } finally {
        signal?.removeEventListener('abort', interrupt);
        connection.closeSync();
      }
    },
    close: () => instance.closeSync(),
  };
}

async function openServer(db, signal) {
  const { connect } = await import('../../dist/connectors/connect.js');
  return connect({ db, signal, password: process.env.KEYPROBE_PASSWORD, token: process.env.KEYPROBE_TOKEN });
}

/** Gives `work` a function that runs SQL, and adds to its result what that SQL cost. */
export async function withSession({ engine, db }, work, signal) {
  const connection = await (engine === 'duckdb' ? openDuckDb : openServer)(db, signal);
  const cost = { queries: 0 };
  async function run(sql) {
    const { rows, rowsRead } = await connection.execute(sql, signal);
    cost.queries += 1;
    if (rowsRead !== undefined) cost.rowsRead = (cost.rowsRead ?? 0) + rowsRead;
    return rows;
  }
  try {
    return { ...(await work(run)), cost };
  } finally {
    await connection.close();
  }
}
