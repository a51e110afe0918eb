import { randomBytes } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { connect } from '../../src/connectors/connect.js';

/** A connection that is closed when the current test ends. */
export async function open(db, options = {}) {
  const connection = await connect({ db, ...options });
  onTestFinished(() => connection.close());
  const sent = [];
  const run = async (sql) => {
    sent.push(sql);
    return (await connection.query(sql)).rows;
  };
  const describe = async (name) => connection.describe((await connection.locate([name], run))[0], run);
  return { connection, run, describe, sent };
}

export const failureOf = (promise) =>
  promise.then(
    () => Promise.reject(new Error('It did not fail')),
    (error) => error,
  );

/** A `source` by which to find one test's queries on the server. */
export const newSource = () => `keyprobe-test-${randomBytes(5).toString('hex')}`;

export const queriesOf = async (sandbox, source, condition = 'true') =>
  (await sandbox.run(`select query from system.runtime.queries where source = '${source}' and ${condition}`)).flat();

export const unfinishedQueries = (sandbox, source) => queriesOf(sandbox, source, "state not in ('FINISHED', 'FAILED')");

/** Would run for hours. */
export const endlessQuery = 'select count(l_comment) from tpch.sf100000.lineitem';
