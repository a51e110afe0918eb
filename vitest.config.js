import { defineConfig } from 'vitest/config';

const project = (name, include, seconds) => ({
  test: { name, include, env: { KEYPROBE_TEST_SUITE: name }, testTimeout: seconds * 1000, hookTimeout: seconds * 1000 },
});

// A *.engines.test.ts file runs on DuckDB in the local suite and on each server in the warehouse suite.
export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      project('local', ['test/**/*.test.ts', '!test/**/*.{warehouses,tools}.test.ts'], 120),
      project('warehouses', ['test/**/*.{engines,warehouses}.test.ts'], 900),
      project('tools', ['test/**/*.tools.test.ts'], 600),
    ],
  },
});
