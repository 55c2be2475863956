import { stringifyJson } from "@casement/topology";
import fc from "fast-check";
import { expect, test } from "vitest";
import { StreamRecord } from "../records/record.ts";
import { runs } from "../testing/streams.ts";
import { StateWriter } from "./encoding.ts";
import type { Changes } from "./journal.ts";
import { jsonCodec } from "./keyed-store.ts";
import { MemoryStore } from "./memory-store.ts";
import { recordCodec } from "./record-codec.ts";

const encoder = new TextEncoder();

/** Gives a function that takes a checkpoint, and gives all entries that count. */
function saverOf<Value>(store: MemoryStore<Value>): () => Map<string, Uint8Array> {
  const entries = new Map<string, Uint8Array>();
  let serial = 0;
  return () => {
    const changes: Changes = { puts: [], deletes: [] };
    store.journal.flush(() => String(serial++), changes);
    for (const key of changes.deletes) entries.delete(key);
    for (const [key, value] of changes.puts) entries.set(key, value);
    return new Map(entries);
  };
}

/** Each changes a run of keys, so that pages fill and empty. */
const change = fc.record({
  from: fc.nat(150),
  count: fc.constantFrom(1, 1, 3, 200),
  length: fc.constantFrom(null, 0, 13, 14, 15, 60, 90, 1004, 1005, 2000),
  form: fc.constantFrom("own key", "own key", "other key", "no key", "decoded"),
});

test("records in slots are those of a store of objects, and don't change once given out", () => {
  const property = fc.property(fc.array(change, { maxLength: 15 }), (changes) => {
    const packed = new MemoryStore(recordCodec, true);
    const plain = new MemoryStore({ ...recordCodec, slots: undefined }, true);
    const saves = [saverOf(packed), saverOf(plain)] as const;
    const given: [StreamRecord | undefined, StreamRecord | undefined][] = [];
    for (const { from, count, length, form } of changes) {
      for (let at = from; at < from + count; at++) {
        const key = at % 3 === 0 ? at : at % 3 === 1 ? String(at) : `k${at}`;
        given.push([packed.get(key), plain.get(key)]);
        const value = String(given.length).padEnd((length ?? 0) + (at % 2), "x");
        const bytes = encoder.encode(`["${value}"]`);
        const own = form === "no key" ? null : form === "other key" ? `of ${at}` : key;
        const record =
          form === "decoded"
            ? new StreamRecord(own, at, value)
            : new StreamRecord(own, given.length + 0.5, undefined, bytes, 1, bytes.length - 1);
        for (const store of [packed, plain]) length === null ? store.delete(key) : store.put(key, record);
      }
      const [first, second] = saves.map((save) => [...save()].join());
      expect(first).toBe(second);
    }
    for (const [key, record] of packed.scan()) given.push([record, plain.get(key)]);
    const textOf = (side: 0 | 1) => stringifyJson(given.map((both) => both[side]?.toPlain() ?? null));
    expect(textOf(0)).toBe(textOf(1));
    expect([packed.size, packed.bytes]).toEqual([plain.size, plain.bytes]);
  });
  fc.assert(property, runs(25));
});

test("a checkpoint holds the same rows whether few or most have changed", () => {
  const round = fc.record({ step: fc.constantFrom(1, 2, 50), deletesEvery: fc.integer({ min: 2, max: 9 }) });
  const property = fc.property(fc.array(round, { minLength: 2, maxLength: 4 }), (rounds) => {
    const store = new MemoryStore(jsonCodec, true);
    const save = saverOf(store);
    for (const [number, { step, deletesEvery }] of rounds.entries()) {
      for (let key = 3000; key > 0; key -= step) store.put(key, number);
      for (let key = 3000; key > 0; key -= step * deletesEvery) store.delete(key);
      const restored = new MemoryStore(jsonCodec, true);
      restored.journal.restore(save());
      expect([...restored.scan()].join()).toBe([...store.scan()].join());
      expect(store.journal.storedRows).toBe(store.size);
    }
  });
  fc.assert(property, runs(8));
});

test("a list of numbers is saved as `stringifyJson` writes it", () => {
  const money = fc.integer().map((cents) => cents / 100);
  const list = fc.array(fc.oneof(fc.double(), fc.maxSafeInteger(), money), { maxLength: 18 });
  const property = fc.property(list, (numbers) => {
    const [quick, plain] = [new StateWriter(), new StateWriter()];
    quick.json(numbers);
    plain.bytes(encoder.encode(stringifyJson(numbers)));
    expect(quick.take()).toEqual(plain.take());
  });
  fc.assert(property, runs(300));
});
