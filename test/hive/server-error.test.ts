import { expect, test } from 'vitest';
import { NeverStarted, ServerError, serverError, withoutStack } from '../../src/connectors/hive/server-error.js';

const stack = '\n\tat org.apache.hive.Some.method(Some.java:1)\n\tat java.base/java.lang.Thread.run(Thread.java:840)';

test.each([
  [
    'Error while compiling statement: FAILED: SemanticException [Error 10001]: Table not found',
    'SemanticException [Error 10001]: Table not found',
  ],
  [
    `org.apache.hive.service.cli.HiveSQLException: Error running query: [X] org.apache.spark.sql.AnalysisException: [X] No column;\n'Project ['a]\n+- OneRowRelation${stack}`,
    '[X] No column',
  ],
  [
    `Vertex failed${stack}\nCaused by: java.io.IOException: wrapper${stack}\nCaused by: java.io.IOException: Disk full${stack}`,
    'Vertex failed Caused by: Disk full',
  ],
  [`Job aborted: boom${stack}\nCaused by: java.lang.RuntimeException: boom${stack}`, 'Job aborted: boom'],
  [
    `Execution Error, return code 2 from TezTask. Vertex failed, vertexName=Map 1, diagnostics=[Task failed : attempt_17_0001_0:java.lang.RuntimeException: Bad row${stack}`,
    'Bad row',
  ],
  [`java.lang.NullPointerException${stack}`, 'java.lang.NullPointerException'],
])('keeps the message and the root cause of failure %#', (text, message) => {
  expect(withoutStack(text)).toBe(message);
});

test.each([
  ['Invalid SessionHandle: SessionHandle [1f]', NeverStarted],
  ['Unable to run new queries as HiveServer2 is decommissioned or inactive, state: DECOMMISSIONING', NeverStarted],
  ['Permission denied: user [me] does not have [SELECT] privilege', ServerError],
])('tells whether another session may get past "%s"', (message, kind) => {
  expect(serverError(message)).toBeInstanceOf(kind);
});
