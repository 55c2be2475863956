import { dayMs, daysInMonth, lastTime } from "../../values/time/calendar.ts";
import { type Zone, zoneNamed } from "../../values/time/zone.ts";
import { toTime } from "./date.ts";
import { type ExpressionFunction, isWhole } from "./function.ts";

const utc = zoneNamed("UTC");

function orNull(time: number): number | null {
  return Number.isNaN(toTime(time, utc)) ? null : time;
}

function addMonths(time: number, months: number): number {
  const date = new Date(time);
  const count = date.getUTCFullYear() * 12 + date.getUTCMonth() + months;
  const [year, month] = [Math.floor(count / 12), count % 12];
  return date.setUTCFullYear(year, month, Math.min(date.getUTCDate(), daysInMonth(year, month + 1)));
}

const everyMs = (length: number) => (time: number) => Math.floor(time / length) * length;
const everyMonths = (length: number) => (time: number) => {
  const date = new Date(time);
  return Date.UTC(date.getUTCFullYear(), Math.floor(date.getUTCMonth() / length) * length);
};

const starts = new Map(
  Object.entries({
    second: everyMs(1000),
    minute: everyMs(60_000),
    hour: everyMs(3_600_000),
    day: everyMs(dayMs),
    // 1970 began on a Thursday.
    week: (time: number) => everyMs(7 * dayMs)(time + 3 * dayMs) - 3 * dayMs,
    month: everyMonths(1),
    quarter: everyMonths(3),
    year: everyMonths(12),
  }),
);

export function unitFault(unit: string): string | null {
  return starts.has(unit) ? null : "there is no such unit";
}

export const unitNames = [...starts.keys()];

function shifting(shift: (time: number, zone: Zone) => number) {
  return {
    params: ["time", "zone"],
    returns: "number",
    prepare: (written) => {
      const zone = zoneNamed(written.zone ?? "UTC");
      return (value) => {
        const time = toTime(value, utc);
        return Number.isNaN(time) ? null : orNull(shift(time, zone));
      };
    },
  } satisfies Partial<ExpressionFunction>;
}

/** These reckon in UTC. For another zone, they go between `toLocalTime` and `fromLocalTime`. */
export const calendarFunctions: ExpressionFunction[] = [
  {
    name: "startOf",
    params: ["time", "unit"],
    returns: "number",
    help: "The start of the time's second, minute, hour, day, week (from Monday), month, quarter or year, in UTC.",
    example: ['formatTime(startOf("2024-05-17 10:30", "month"))', "2024-05-01T00:00:00.000Z"],
    prepare: ({ unit = "" }) => {
      const start = starts.get(unit) as (time: number) => number;
      return (value) => orNull(start(toTime(value, utc)));
    },
  },
  {
    name: "addMonths",
    params: ["time", "count"],
    returns: "number",
    help: "The time this many months later, in UTC. A day that the month lacks becomes its last.",
    example: ['day(addMonths("2024-01-31", 1))', 29],
    run: (value, count) => (isWhole(count) ? orNull(addMonths(toTime(value, utc), count)) : null),
  },
  {
    name: "toLocalTime",
    help: "What the zone's clocks show at this time, as if that were UTC.",
    example: ['hour(toLocalTime("2024-07-01 12:00", "Europe/Berlin"))', 14],
    ...shifting((time, zone) => time + zone.offsetAt(time)),
  },
  {
    name: "fromLocalTime",
    help: "The time at which the zone's clocks show this. If they show it twice, the later.",
    example: ['hour(fromLocalTime("2024-07-01 14:00", "Europe/Berlin"))', 12],
    ...shifting((time, zone) => zone.toInstant(time, 2 * lastTime)),
  },
];
