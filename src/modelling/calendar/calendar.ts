import { resolve } from 'node:path';
import type { ConnectOptions } from '../../connectors/connection.js';
import { countryDays } from './country-days.js';
import { fileDays } from './file-days.js';
import { ordinaryYears, type SpecialDay, type SpecialDays } from './special-days.js';

export const weekdays = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'] as const;

/** A spec's `calendar`. */
export interface CalendarSettings {
  readonly country?: string;
  readonly file?: string;
  readonly weekend?: readonly Lowercase<(typeof weekdays)[number]>[];
}

export interface YearSpan {
  readonly first: number;
  readonly last: number;
}

export interface Calendar {
  /** In date order, each date once. */
  readonly days: readonly SpecialDay[];
  /** Where holidays are known. */
  readonly knownSpans: readonly YearSpan[];
  /** ISO weekdays: 1 is Monday. */
  readonly weekend: readonly number[];
  /** What the user should know about the calendar's limits. */
  readonly notes: readonly string[];
}

type WeekInfo = { readonly weekend: readonly number[] };

function weekendOf({ country, weekend }: CalendarSettings): readonly number[] {
  if (weekend) return weekdays.flatMap((day, index) => (weekend.some((w) => w === day.toLowerCase()) ? index + 1 : []));
  // Node 20 has a property where later versions have a method.
  const locale: Intl.Locale & { weekInfo?: WeekInfo; getWeekInfo?(): WeekInfo } = new Intl.Locale('und', {
    region: country?.slice(0, 2) || '001',
  });
  return (locale.getWeekInfo?.() ?? locale.weekInfo)?.weekend ?? [6, 7];
}

function toSpans(years: readonly number[]): YearSpan[] {
  const known = new Set(years);
  const sorted = [...known].sort((a, b) => a - b);
  const lasts = sorted.filter((year) => !known.has(year + 1));
  return sorted.filter((year) => !known.has(year - 1)).map((first, index) => ({ first, last: lasts[index] ?? first }));
}

export function describeKnownYears(spans: readonly YearSpan[]): string {
  if (spans.length === 0) return 'No holidays are known, as the spec has no calendar.country or calendar.file.';
  const years = spans.map(({ first, last }) => (first === last ? first : `${first} to ${last}`));
  return `Holidays are known for ${years.join(', ')}.`;
}

/** `folder` holds the spec. A file's days overrule the country's. */
export async function loadCalendar(
  settings: CalendarSettings = {},
  folder = '.',
  options: Pick<ConnectOptions, 'encoding'> = {},
): Promise<Calendar> {
  const sources: SpecialDays[] = [
    ...(settings.country ? [await countryDays(settings.country)] : []),
    ...(settings.file ? [await fileDays(resolve(folder, settings.file), options)] : []),
  ];
  const byDate = new Map(sources.flatMap(({ days }) => days.toReversed()).map((day) => [day.dateKey, day]));
  const knownSpans = toSpans(sources.flatMap(({ knownYears }) => knownYears));
  const complete = knownSpans.some(({ first, last }) => first <= ordinaryYears.first && last >= ordinaryYears.last);
  const gap = `${describeKnownYears(knownSpans)} In other years, dim_date's is_holiday and is_working_day are NULL: list their holidays in calendar.file.`;
  return {
    days: [...byDate.values()].sort((a, b) => a.dateKey - b.dateKey),
    knownSpans,
    weekend: weekendOf(settings),
    notes: sources.length === 0 || complete ? [] : [gap],
  };
}
