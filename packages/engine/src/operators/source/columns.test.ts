import { expect, test } from "vitest";
import { Driver, through } from "../../testing/driver.ts";

const declared = (types: Record<string, string>) =>
  Object.entries(types).map(([name, type]) => ({ name, type }));

/** What a field is read as: both by an expression, which takes it from the scanner, and in the whole value. */
function read(type: string, json: string, options = {}) {
  const config = { value: "{ scanned: v, whole: $value.v }" };
  const driver = new Driver(through("map", config, { columns: declared({ v: type }), ...options }));
  const [result] = driver.send("in", `{"t":1,"v":${json}}`).values();
  if (result === undefined) return driver.values("lost")[0].reason;
  expect(result.whole).toEqual(result.scanned);
  return result.scanned;
}

const day = Date.UTC(2025, 0, 6);

test.each([
  ["text", '"007"', "007"],
  ["text", "12", "12"],
  ["text", '{"a":1}', '{"a":1}'],
  ["text", '""', ""],
  ["integer", '" 12 "', 12],
  ["integer", '"9007199254740993"', 9007199254740993n],
  ["integer", "1.5", "unreadable"],
  ["integer", "true", "unreadable"],
  ["integer", "null", null],
  ["number", '"0.10"', 0.1],
  ["number", '""', null],
  ["number", '"0x10"', "unreadable"],
  ["boolean", '"T"', true],
  ["boolean", "0", false],
  ["boolean", "2", "unreadable"],
  ["timestamp", '"2025-01-06 00:00:01.5"', day + 1500],
  ["timestamp", '"1969-12-31T23:59:59Z"', -1000],
  ["timestamp", "1736121600", 1736121600],
  ["timestamp", '"01/02/2025"', "unreadable"],
  ["timestamp", "1736121600000000", "unreadable"],
  ["timestamp", "-30610224000001", "unreadable"],
  ["timestamp", "253402300799999", 253402300799999],
  ["timestamp", "[]", "unreadable"],
  ["date", '"2025-01-06T23:00:00-05:00"', day],
  ["date", '"1960-02-29"', Date.UTC(1960, 1, 29)],
  ["date", String(day + 5), day],
  ["json", '"[1]"', "[1]"],
])("reads as %s: %s", (type, json, expected) => {
  expect(read(type, json)).toEqual(expected);
});

test("reads times as the source says that they are written, and a date in no zone", () => {
  expect(read("timestamp", "-2", { timeUnit: "s" })).toBe(-2000);
  expect(read("timestamp", '"2025-01-06 01:00"', { timeZone: "Europe/Oslo" })).toBe(day);
  expect(read("date", '"2025-01-06"', { timeZone: "Europe/Oslo" })).toBe(day);
  const dayFirst = { timeFormat: "dd/MM/yyyy", time: "v" };
  expect(read("timestamp", '"06/01/2025"', dayFirst)).toBe(day);
  expect(read("date", '"2025-01-06"', dayFirst)).toBe(day);
  expect(read("date", "20251399", { timeFormat: "yyyyMMdd", time: "v" })).toBe("unreadable");
});

test("takes the key and the time from the columns as they are read, and leaves other fields alone", () => {
  const columns = declared({ k: "integer", t: "timestamp", absent: "text" });
  const driver = new Driver(through("map", { key: "[k]" }, { columns, timeUnit: "s" }));
  driver.send("in", { k: "007", t: day / 1000, other: "1" });
  expect(driver.output).toEqual([
    { sink: "out", key: "[7]", timestamp: day, value: { k: 7, t: day, other: "1" } },
  ]);
  expect(driver.inspect("rows", { node: "out" }).rows).toMatchObject([{ value: { k: 7, t: day } }]);
});

test("drops a record that doesn't fit with its text, its place and the column", () => {
  const driver = new Driver(through("filter", { where: "true" }, { columns: declared({ n: "integer" }) }));
  driver.send("in", '{"t":1,"n":"many"}', "[1]");
  expect(driver.values("lost")).toMatchObject([
    {
      value: '{"t":1,"n":"many"}',
      line: 1,
      message: 'The column "n" holds "many", which is not a whole number.',
    },
    { value: "[1]", line: 2, message: "The record is no object, so it has no columns." },
  ]);
});

test("converts the rows of change events, and finds a deleted row by its converted key", () => {
  const options = {
    envelope: "debezium",
    key: "id",
    time: undefined,
    columns: declared({ id: "integer", n: "number" }),
  };
  const driver = new Driver(JSON.parse(JSON.stringify(through("filter", { where: "true" }, options))));
  driver.send(
    "in",
    { op: "c", before: null, after: { id: "01", n: "2.5" } },
    { op: "u", before: null, after: { id: "01", n: "x" } },
    { op: "d", before: { id: "01", n: "x" }, after: null },
  );
  expect(driver.values()).toEqual([{ id: 1, n: 2.5 }, null]);
  expect(driver.values("lost")).toMatchObject([{ reason: "unreadable", line: 2 }]);
});

test("reads a field in another letter case under the declared name, unless that name is there too", () => {
  const columns = declared({ t: "timestamp", userid: "integer" });
  const driver = new Driver(through("map", { value: "[userid]" }, { columns }));
  driver.send(
    "in",
    '{"t":1,"userId":7}',
    '{"t":1,"user\\u0049d":"8"}',
    '{"t":1,"userid":null,"USERID":9}',
    '{"t":1}',
  );
  expect(driver.values()).toEqual([[7], [8], [null], [null]]);
});
