/** A holiday, or a day that is worked whatever its weekday. */
export interface SpecialDay {
  readonly kind: 'holiday' | 'working-day';
  readonly dateKey: number;
  readonly name?: string;
}

export interface SpecialDays {
  readonly days: readonly SpecialDay[];
  /** The years that `days` is complete for. */
  readonly knownYears: readonly number[];
}

/** The years that the date dimension holds whole, and for which a country's holidays are worked out. */
export const ordinaryYears = { first: 1970, last: 2069 } as const;

export function yearOf(dateKey: number): number {
  return Math.floor(dateKey / 10000);
}

/** The key of a day spelled `2021-01-01`. */
export function toDateKey(isoDate: string): number {
  return Number(isoDate.slice(0, 10).replaceAll('-', ''));
}

/** A year's list may start in the last days of the year before, which says nothing of that year's own holidays. */
export function yearsListed(days: readonly SpecialDay[]): number[] {
  const years = new Set(days.map(({ dateKey }) => yearOf(dateKey)));
  const leadsIn = (dateKey: number): boolean => dateKey % 10000 > 1226 && years.has(yearOf(dateKey) + 1);
  return [...new Set(days.filter(({ dateKey }) => !leadsIn(dateKey)).map(({ dateKey }) => yearOf(dateKey)))];
}
