import { expect, test } from 'vitest';
import { withoutStack } from '../../src/connectors/hive/server-error.js';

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
  [`java.lang.NullPointerException${stack}`, 'java.lang.NullPointerException'],
])('keeps the message and the root cause of failure %#', (text, message) => {
  expect(withoutStack(text)).toBe(message);
});
