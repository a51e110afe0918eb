export { type Calendar, type CalendarSettings, loadCalendar } from './calendar.js';
export type { CalendarTable } from './calendar-table.js';
export { dateDimension } from './date-dimension.js';
export { timeDimension } from './time-dimension.js';
