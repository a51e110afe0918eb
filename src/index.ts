export type { ConnectOptions } from './connectors/connection.js';
export { KeyprobeError, RunStopped } from './errors.js';
export type { BuildOptions } from './modelling/build/build.js';
export type * from './modelling/build/build-report.js';
export type { GenerateOptions, GenerateResult } from './modelling/generate/generate.js';
export { check } from './profiling/check.js';
export type { CheckOptions, ProfileOptions, Progress, RunOptions } from './profiling/options.js';
export { profile } from './profiling/profile.js';
export type { Format, RenderOptions } from './reports/formats.js';
export { renderReport } from './reports/render.js';
export { exitCodeOf } from './result/exit-code.js';
export { readReport } from './result/read-report.js';
export type * from './result/report.js';
export type { ColumnRule, ForeignKey, Model, ModelHistory, Spec } from './spec/spec-schema.js';
export type { SpecOptions, SpecResult } from './spec/write-spec.js';

// These load when they are first called, since the spec reader and the generator take longer to load than a small
// table takes to profile.

export const readSpec: typeof import('./spec/read-spec.js').readSpec = async (...parameters) =>
  (await import('./spec/read-spec.js')).readSpec(...parameters);

export const checkSpec: typeof import('./spec/check-spec.js').checkSpec = async (...parameters) =>
  (await import('./spec/check-spec.js')).checkSpec(...parameters);

export const spec: typeof import('./spec/write-spec.js').spec = async (options) =>
  (await import('./spec/write-spec.js')).spec(options);

export const generate: typeof import('./modelling/generate/generate.js').generate = async (options) =>
  (await import('./modelling/generate/generate.js')).generate(options);

export const build: typeof import('./modelling/build/build.js').build = async (options) =>
  (await import('./modelling/build/build.js')).build(options);
