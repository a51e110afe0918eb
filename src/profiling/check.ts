import { KeyprobeError } from '../errors.js';
import type { Report } from '../result/report.js';
import type { RunOptions, TableClaim } from './options.js';

export async function checkClaims(_claims: readonly TableClaim[], _options: RunOptions): Promise<Report> {
  throw new KeyprobeError('This build cannot check.');
}
