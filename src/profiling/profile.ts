import { KeyprobeError } from '../errors.js';
import type { Report } from '../result/report.js';
import type { ProfileOptions } from './options.js';

export async function profile(_options: ProfileOptions): Promise<Report> {
  throw new KeyprobeError('This build cannot profile.');
}
