export const dayMs = 86_400_000;

/** The end of the year 9999. */
export const lastTime = 253_402_300_799_999;
const firstTime = Date.UTC(1000, 0);

/** From the year 1000 to 9999, which is what the functions of times take. */
export function isCalendarTime(time: number): boolean {
  return time >= firstTime && time <= lastTime;
}

export const monthNames =
  "January February March April May June July August September October November December".split(" ");
export const weekdayNames = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");

/** From 1 to 12, for an English name or its first three or more letters; otherwise NaN. */
export function monthNumber(name: string): number {
  const start = name.toLowerCase();
  const index = monthNames.findIndex((month) => month.toLowerCase().startsWith(start));
  return start.length >= 3 && index >= 0 ? index + 1 : Number.NaN;
}

/** From 0 for Sunday, for an English name or its first three or more letters; otherwise -1. */
export function weekdayNumber(name: string): number {
  const start = name.toLowerCase();
  return weekdayNames.findIndex((weekday) => weekday.toLowerCase().startsWith(start));
}

export function daysInMonth(year: number, month: number): number {
  if (month === 2) return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 29 : 28;
  return month === 4 || month === 6 || month === 9 || month === 11 ? 30 : 31;
}

/** Midnight UTC of a date, or NaN for one that doesn't exist, where `Date.UTC` would roll over. */
export function startOfDate(year: number, month: number, day: number): number {
  const exists = year >= 100 && month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth(year, month);
  return exists ? Date.UTC(year, month - 1, day) : Number.NaN;
}

/** Milliseconds since midnight, or NaN. 24:00:00 is the end of the day. */
export function timeOfDay(hour: number, minute: number, second: number, milli: number): number {
  const ms = ((hour * 60 + minute) * 60 + second) * 1000 + milli;
  return minute < 60 && second < 60 && ms <= dayMs ? ms : Number.NaN;
}

/** The hour from 0 to 23 for one on a twelve-hour clock, or NaN. */
export function hourOfDay(hour: number, half: string): number {
  return hour > 12 ? Number.NaN : (hour % 12) + (half.toLowerCase().startsWith("p") ? 12 : 0);
}

/** The whole milliseconds in the digits after a decimal point. */
export function fractionToMs(digits: string): number {
  return Number(digits.slice(0, 3).padEnd(3, "0"));
}
