import { quote } from "@casement/topology";
import type { Scalar, SqlType } from "../../model/types.ts";
import { refuse } from "../code/refuse.ts";
import { call, quoteText } from "../code/syntax.ts";
import { constant } from "../code/values.ts";
import { describeType, types } from "./names.ts";

export const dayMs = 86_400_000;

const isoTime =
  /^([1-9]\d{3}-\d\d-\d\d)(?:[ T](\d\d:\d\d)(?::(\d\d)(?:\.(\d{1,3})0*)?)?)? ?(?:Z|UTC|([-+](?:0\d|1[0-5]))(?::?([0-5]\d))?)?$/i;

export function timeLiteral(text: string, type: SqlType): Scalar {
  const [, date, clock = "00:00", second = "00", fraction = "", hours = "+00", minutes = "00"] =
    isoTime.exec(text.trim() === "epoch" ? "1970-01-01" : text.trim()) ?? [];
  const local = `${date}T${clock}:${second}.${fraction.padEnd(3, "0")}`;
  if (new Date(`${local}Z`).toJSON() !== `${local}Z`) {
    refuse(
      `${quote(text)} can't be read as a ${describeType(type)}.`,
      "Write a day that exists as '2024-01-31' or '2024-01-31 10:15:00.250', with at most milliseconds.",
    );
  }
  // Postgres ignores the offset unless the type has a zone.
  const offset = type.name === "timestamp" && type.hasZone ? `${hours}:${minutes}` : "Z";
  const iso = new Date(type.name === "date" ? `${date}` : local + offset).toISOString();
  return constant(call("parseTime", quoteText(iso.replace(/(?:T00:00:00)?\.000Z$/, ""))), type);
}

type Length = { months: number; ms: number };

const units = new Map(
  Object.entries({
    "millisecond milliseconds ms msec msecs": { months: 0, ms: 1 },
    "second seconds s sec secs": { months: 0, ms: 1000 },
    "minute minutes m min mins": { months: 0, ms: 60_000 },
    "hour hours h hr hrs": { months: 0, ms: 3_600_000 },
    "day days d": { months: 0, ms: dayMs },
    "week weeks w": { months: 0, ms: 7 * dayMs },
    "month months mon mons": { months: 1, ms: 0 },
    "year years y yr yrs": { months: 12, ms: 0 },
  }).flatMap(([names, length]) => names.split(" ").map((name): [string, Length] => [name, length])),
);

/** The unit's name in the singular, for any of Postgres' spellings. */
export function unitNamed(name: string): string {
  const length = units.get(name.toLowerCase());
  return [...units].find(([, other]) => other === length)?.[0] ?? name.toLowerCase();
}

/** The parser's bit for each field, as in `INTERVAL '10' SECOND`. */
const fields = new Map([
  [2, "month"],
  [4, "year"],
  [8, "day"],
  [1024, "hour"],
  [2048, "minute"],
  [4096, "second"],
]);

const amount = String.raw`[-+]?(?:\d+(?:\.\d+)?|\.\d+)`;
const parts = new RegExp(
  String.raw`\s*(?:([-+]?)(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?![\w.])|(${amount})\s*([a-z]+))`,
  "giy",
);

export function intervalLiteral(text: string, fieldMask?: number): Scalar {
  const fail = (): never =>
    refuse(
      `The interval ${quote(text)} can't be read.`,
      "Write INTERVAL '1 hour 30 minutes' or INTERVAL '10' SECOND, in whole milliseconds and whole months.",
    );
  const field = fieldMask === undefined ? "second" : (fields.get(fieldMask) ?? fail());
  const isBare = new RegExp(`^${amount}$`).test(text.trim());
  // Postgres cuts off what is finer than the field.
  if (fieldMask !== undefined && field !== "second" && !/^[-+]?\d+$/.test(text.trim())) fail();
  const spelt = isBare ? `${text.trim()} ${field}` : text.trim();
  const found = [...spelt.matchAll(parts)];
  if (spelt === "" || found.map(([whole]) => whole).join("") !== spelt) fail();

  const total = { months: 0, ms: 0 };
  for (const [, sign, hours, minutes, seconds = "0", count, unit] of found) {
    const length = unit
      ? (units.get(unit.toLowerCase()) ?? fail())
      : { months: 0, ms: ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000 };
    const times = Number(count ?? `${sign}1`);
    total.months += length.months * times;
    total.ms += length.ms * times;
  }
  // 1.1 s is 1100.0000000000002 ms in doubles.
  const ms = Math.round(total.ms);
  if (!Number.isSafeInteger(total.months) || !Number.isSafeInteger(ms) || Math.abs(ms - total.ms) > 1e-4)
    fail();
  return { ...constant(ms, types.interval), ...(total.months !== 0 && { months: total.months }) };
}

export function withoutMonths(value: Scalar): Scalar {
  if (!value.months) return value;
  return refuse(
    "Months and years have no fixed length, so such an interval can only be added to a time or taken from it.",
    "Use days, as in INTERVAL '30 days'.",
  );
}
