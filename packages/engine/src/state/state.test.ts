import { parseJson, stringifyJson } from "@casement/topology";
import fc from "fast-check";
import { expect, test } from "vitest";
import { selectSorted } from "../operators/common/select.ts";
import { JsonWriter } from "../records/json-writer.ts";
import { runs } from "../testing/streams.ts";
import { compareText, KeyTable } from "./key-table.ts";
import { RowLists } from "./row-lists.ts";
import { RowTable } from "./row-table.ts";
import { sortByTime } from "./sort.ts";
import { TimerQueue } from "./timer-queue.ts";

test("a key table finds and orders keys as a map of their texts would", () => {
  const name = fc.oneof(
    fc.nat(60),
    fc.nat(999_999_999),
    fc.nat(60).map(String),
    fc.stringMatching(/^[01a]{0,3}$/),
  );
  const property = fc.property(fc.array(name, { maxLength: 300, size: "max" }), (names) => {
    const table = new KeyTable();
    const expected = new Map();
    for (const key of names) {
      expect(table.find(key)).toBe(expected.get(String(key)));
      if (expected.delete(String(key))) table.release(table.intern(key));
      else expected.set(String(key), table.intern(key));
    }
    const sorted = [...table.all()].sort((a, b) => table.compare(a, b)).map((key) => table.nameOf(key));
    expect(sorted).toEqual([...expected.keys()].sort(compareText));
  });
  fc.assert(property, runs(100));
});

test("timers run out earliest first, in whatever order they were set", () => {
  const property = fc.property(
    fc.array(fc.option(fc.nat(50), { freq: 3 }), { maxLength: 300, size: "max" }),
    (steps) => {
      const timers = new TimerQueue();
      const pending = new Map();
      for (const [id, time] of steps.entries()) {
        if (time !== null) {
          timers.push(time, id);
          pending.set(id, time);
        } else if (pending.size > 0) {
          const { nextId, nextTime } = timers;
          expect([timers.pop(), pending.get(nextId)]).toEqual([nextId, nextTime]);
          pending.delete(nextId);
        }
        expect(timers.nextTime).toBe(Math.min(...pending.values()));
      }
    },
  );
  fc.assert(property, runs(50));
});

test("a page is what a full sort would give", () => {
  const property = fc.property(
    fc.uniqueArray(fc.nat(500), { size: "medium" }),
    fc.nat(100),
    fc.nat(20),
    (ids, from, length) => {
      const page = selectSorted(Int32Array.from(ids), from, from + length, (a, b) => a - b);
      expect(page).toEqual(ids.toSorted((a, b) => a - b).slice(from, from + length));
    },
  );
  fc.assert(property, runs(200));
});

test("values are written as JSON.stringify writes them, across the ends of chunks", () => {
  const writer = new JsonWriter();
  const nearPower = fc
    .tuple(fc.nat(15), fc.integer({ min: -1, max: 1 }))
    .map(([power, off]) => 10 ** power + off);
  const long = fc.nat(30_000).map((length) => "é".repeat(length));
  const value = fc.oneof(
    nearPower,
    fc.maxSafeInteger(),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc
      .tuple(fc.maxSafeInteger(), fc.nat(15), fc.nat(9))
      .map(([units, most, places]) => (units % 10 ** most) / 10 ** places),
    fc.jsonValue({ stringUnit: "binary" }),
    fc.dictionary(fc.string(), fc.oneof(fc.bigInt(), fc.constant(parseJson("0.12345678901234567890")))),
    fc.jsonValue(),
    long,
  );
  const property = fc.property(fc.array(value, { maxLength: 5 }), (values) => {
    for (const item of values) writer.value(item);
    const written = new TextDecoder().decode(writer.toRecord(null, 0).jsonBytes());
    expect(written).toBe(values.map((item) => stringifyJson(item)).join(""));
  });
  fc.assert(property, runs(500));
});

test("each key's rows stay in order, with ties by arrival, as they come and go", () => {
  const step = fc.record({
    key: fc.nat(2),
    time: fc.nat(40),
    remove: fc.option(fc.nat(), { freq: 2 }),
    keep: fc.boolean(),
  });
  const property = fc.property(fc.array(step, { maxLength: 300, size: "max" }), (steps) => {
    const table = new RowTable([0]);
    const lists = new RowLists(table, 0);
    const expected = [[], [], []];
    for (const { key, time, remove, keep } of steps) {
      const rows = expected[key];
      if (remove !== null && !keep && rows.length > 0) {
        lists.remove(key, rows.splice(remove % rows.length, 1)[0]);
      } else {
        const row = table.allocate();
        table.set(row, 0, time);
        lists.insert(key, lists.countUpTo(key, time), row);
        rows.push(row);
        rows.sort((a, b) => table.get(a, 0) - table.get(b, 0));
      }
    }
    expect([0, 1, 2].map((key) => lists.all(key))).toEqual(expected);
  });
  fc.assert(property, runs(100));
});

test("sorting by time gives the order of a plain sort, however many ties and however far apart", () => {
  const timesUpTo = (most) => fc.array(fc.integer({ min: 0, max: most }), { maxLength: 300, size: "max" });
  const anyTimes = fc.constantFrom(5, 1000, 1e12, 8.64e15).chain(timesUpTo);
  const property = fc.property(anyTimes, (times) => {
    const compare = (a, b) => times[a] - times[b] || b - a;
    const ids = [...times.keys()];
    const expected = ids.toSorted(compare);
    sortByTime(ids, (id) => times[id], compare);
    expect(ids).toEqual(expected);
  });
  fc.assert(property, runs(200));
});
