export { KeyprobeError } from './errors.js';
export type * from './result/report.js';
