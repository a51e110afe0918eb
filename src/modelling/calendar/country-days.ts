import { createRequire } from 'node:module';
import type { HolidaysTypes } from 'date-holidays';
import { KeyprobeError } from '../../errors.js';
import { ordinaryYears, type SpecialDay, type SpecialDays, toDateKey, yearsListed } from './special-days.js';

const millisecondsPerDay = 86_400_000;

/** China's days off and make-up working days are decreed year by year, so no rule gives them. */
function decreedInChina(): SpecialDays {
  const lists: Record<'holidays' | 'workdays', Record<string, string>> = createRequire(import.meta.url)(
    'chinese-days/dist/chinese-days.json',
  );
  const read = (list: Record<string, string>, kind: SpecialDay['kind']): SpecialDay[] =>
    Object.entries(list).map(([date, names]) => ({ kind, dateKey: toDateKey(date), name: names.split(',')[0] }));
  const days = [...read(lists.holidays, 'holiday'), ...read(lists.workdays, 'working-day')];
  return { days, knownYears: yearsListed(days) };
}

/** A holiday may last several days, or only an afternoon, which leaves its day a working one. */
function wholeDays({ date, start, end, name }: HolidaysTypes.Holiday): SpecialDay[] {
  // `start` and `end` pass through the process's time zone, where a day may be an hour short. `date` does not.
  const length = Math.floor((end.getTime() - start.getTime()) / millisecondsPerDay + 0.1);
  return Array.from({ length }, (_, index) => {
    const day = new Date(Date.parse(date.slice(0, 10)) + index * millisecondsPerDay);
    return { kind: 'holiday', dateKey: toDateKey(day.toISOString()), name };
  });
}

function refuseUnknown(code: string, names: Readonly<Record<string, string>>, advice: string): void {
  if (Object.hasOwn(names, code)) return;
  const spelledOut = Object.keys(names).find((known) => names[known]?.toUpperCase() === code);
  throw new KeyprobeError(
    `calendar.country: no holidays are known for "${code}". ${spelledOut ? `Write ${spelledOut} for it` : advice}, or list the holidays in a file and name it in calendar.file.`,
  );
}

/** The public holidays of a place such as `US` or `DE-BY`. */
export async function countryDays(place: string): Promise<SpecialDays> {
  const [country = '', ...rest] = place.toUpperCase().split('-');
  const region = rest.join('-');
  if (country === 'CN' && !region) return decreedInChina();

  const { default: Holidays } = await import('date-holidays');
  const holidays = new Holidays();
  refuseUnknown(country, holidays.getCountries('en'), 'Give a two-letter ISO code such as US, GB or CN');
  if (region) {
    const regions = holidays.getStates(country, 'en') ?? {};
    refuseUnknown(region, regions, `Give one of ${[country, ...Object.keys(regions)].join(`, ${country}-`)}`);
  }
  holidays.init({ country, state: region || undefined }, { timezone: 'UTC', types: ['public'] });
  const { first, last } = ordinaryYears;
  const years = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  const days = years.flatMap((year) => holidays.getHolidays(year, 'en').flatMap(wholeDays));
  return { days, knownYears: yearsListed(days).filter((year) => years.includes(year)) };
}
