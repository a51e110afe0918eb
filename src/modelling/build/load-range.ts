import { KeyprobeError } from '../../errors.js';
import type { Model } from '../../spec/spec-schema.js';
import type { LoadRange } from '../sql/rows.js';

/** Days, as `2021-01-02` or `20210102`. */
export interface DateOptions {
  readonly date?: string;
  readonly from?: string;
  readonly to?: string;
  readonly fullRefresh?: boolean;
}

export const dateLiteral = (day: string): string => `date '${day}'`;

/** In UTC, the one zone on which this machine and every engine agree: the day goes into keys. */
export function today(): string {
  return new Date().toISOString().slice(0, 10);
}

function parseDay(option: string, text: string | undefined): string | undefined {
  if (text === undefined) return undefined;
  const day = text.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3');
  if (/^\d{4}-\d\d-\d\d$/.test(day) && new Date(day).toJSON()?.startsWith(day)) return day;
  throw new KeyprobeError(`${option} ${text} is not a day. Write it as 2021-01-02 or 20210102.`);
}

export function loadRange(options: DateOptions, models: readonly Model[], buildDay: string): LoadRange {
  if (options.date !== undefined && (options.from ?? options.to) !== undefined) {
    throw new KeyprobeError('Give --date, or --from and --to, but not both.');
  }
  const date = parseDay('--date', options.date);
  const [from = date, to = date] = [parseDay('--from', options.from), parseDay('--to', options.to)];
  if (from === undefined && to === undefined) return {};
  if (from && to && from > to) throw new KeyprobeError(`--from ${from} is after --to ${to}. Swap them.`);
  if (options.fullRefresh && models.some(({ partition }) => partition !== undefined)) {
    throw new KeyprobeError('--full-refresh with dates would drop all other dates. Leave out one or the other.');
  }
  const undated = models.find(({ history }) => history !== undefined && history.column === undefined);
  if (undated && ((from ?? buildDay) !== buildDay || (to ?? buildDay) < buildDay)) {
    throw new KeyprobeError(
      `${undated.name} is a snapshot with no date column, so it cannot be built for a past date or a future one: its source shows only today, ${buildDay} in UTC. Leave it out with --select, or build without dates.`,
    );
  }
  return { from: from && dateLiteral(from), to: to && dateLiteral(to) };
}
