import type { Batch } from "@casement/engine";
import { chain, fileSource, tableSink } from "@casement/test-kit";
import {
  checkTopology,
  type FileSourcePlan,
  type JsonObject,
  nodesOfType,
  type Plan,
  stringifyJson,
} from "@casement/topology";
import fc from "fast-check";
import { expect, test } from "vitest";
import { RecordDecoder } from "../decode-records.ts";
import { chooseFormat } from "../formats.ts";

const fuzz = Number(process.env.CASEMENT_FUZZ ?? 0);
const runs = fuzz > 0 ? { numRuns: 300 * fuzz } : { numRuns: 300, seed: 1 };

const pieces = [
  ..."0019..,,-+eE (): /'#a\"\\\t;",
  ...[
    "00",
    "000000",
    "12345678",
    "NA",
    "null",
    "True",
    "\u00a0",
    "−",
    "１",
    "é",
    "東",
    "\ufeff",
    "\n",
    "\u2003",
  ],
];
const words = [
  "",
  "NA",
  "na",
  "Na",
  "null",
  "NULL",
  "Null",
  "true",
  "True",
  "TRUE",
  "tRUE",
  "false",
  "False",
  "FALSE",
  "falsE",
];
const labels = [
  "id",
  "ID",
  "Größe",
  "GRÖSSE",
  "price",
  " Total",
  "total:",
  "Sub-totals",
  "sum\u00a0",
  "1.2.3.4",
  "2024-01-05",
  "+4912345678",
];
const digits = (most: number) => fc.stringMatching(new RegExp(`^[0-9]{1,${most}}$`), { size: "max" });
const cell = fc.oneof(
  fc.constantFrom(...words, ...labels),
  fc.array(fc.constantFrom(...pieces), { maxLength: 5 }).map((parts) => parts.join("")),
  fc.tuple(fc.constantFrom("", "-"), digits(23)).map((parts) => parts.join("")),
  fc
    .tuple(
      fc.constantFrom("", "-"),
      fc.oneof(fc.constant("0"), digits(17)),
      fc.constantFrom(".", ",", ".00000", ".000000"),
      digits(20),
      fc.constantFrom("", "0", "000"),
    )
    .map((parts) => parts.join("")),
  fc.uuid(),
);
const written = fc.tuple(cell, fc.nat(5)).map(([text, how]) => (how === 0 ? `"${text}"` : text));
/** One odd cell in a row shows whether that cell is taken rightly. */
const row = fc.oneof(
  { weight: 30, arbitrary: fc.tuple(written, fc.nat(2)).map(([odd, at]) => ["x", "7", "y"].with(at, odd)) },
  { weight: 4, arbitrary: fc.array(written, { minLength: 1, maxLength: 4 }) },
  { weight: 1, arbitrary: fc.constantFrom(["id", "Größe", "price"], ["price", "ID", "größe"], ["", "", ""]) },
);
const file = fc.record({
  rows: fc.array(row, { minLength: 10, maxLength: 30 }),
  delimiter: fc.constantFrom(",", ";", "\t"),
  lineEnd: fc.constantFrom("\n", "\r\n"),
  sample: fc.constantFrom("1", "1.5", '"1,5"'),
  config: fc.constantFrom<JsonObject[]>({}, {}, { textColumns: ["price"] }, { decimal: "," }),
  needsSpellings: fc.boolean(),
});
type File = typeof file extends fc.Arbitrary<infer Value> ? Value : never;

function recordsOf(batch: Batch) {
  return Array.from({ length: batch.count }, (_, index) => {
    const unreadable = batch.unreadable?.get(index);
    const json =
      "values" in batch
        ? stringifyJson(batch.values[index])
        : Buffer.from(batch.bytes.subarray(batch.starts[index], batch.ends[index])).toString();
    const line = (batch.positions as ArrayLike<number>)[index];
    return { line, content: unreadable ?? json, spellings: batch.spellings?.get(index) };
  });
}

/** `piece` rows go into a batch, and so few as one are decoded whole. */
function read({ rows, delimiter, lineEnd, sample, config, needsSpellings }: File, piece: number) {
  const textOf = (all: string[][]) =>
    Buffer.from(all.map((cells) => cells.join(delimiter) + lineEnd).join(""));
  const { plan } = checkTopology(chain(fileSource({ path: "in.csv", delimiter, ...config }), tableSink()));
  const notes: unknown[] = [];
  const note = (each: unknown) => void notes.push(each);
  const guesses = {};
  const format = chooseFormat({
    head: textOf([
      ["id", "Größe", "price"],
      ["a", sample, sample],
      ["b", "2", "3"],
    ]),
    headIsAll: true,
    options: nodesOfType(plan as Plan, "source")[0]?.connector as FileSourcePlan,
    guesses,
    state: null,
    decoder: new RecordDecoder({ name: "utf-8", from: 0 }, note),
    needsSpellings,
    writtenColumns: [],
    note,
  });
  const bytes = textOf([...rows, ...rows.map(() => ["x", "7", "y"])]);
  const frames = format.frame(bytes, 4, true);
  const batches = Array.from({ length: Math.ceil(frames.count / piece) }, (_, at) => {
    const [starts, ends, positions] = [frames.starts, frames.ends, frames.positions].map((all) =>
      all.subarray(at * piece),
    );
    const count = Math.min(piece, frames.count - at * piece);
    return format.toBatch(bytes, Object.assign(Object.create(frames), { starts, ends, positions, count }));
  });
  const outcome = { records: batches.flatMap(recordsOf), notes, guesses, state: format.state() };
  return { outcome, isJson: batches.some((batch) => "bytes" in batch) };
}

test("rows that are written straight as JSON are what their cells give one by one", () => {
  let asJson = 0;
  const property = fc.property(file, (each) => {
    const [quick, plain] = [read(each, 1000), read(each, 1)];
    expect(plain.isJson).toBe(false);
    expect(quick.outcome).toEqual(plain.outcome);
    asJson += Number(quick.isJson);
  });
  fc.assert(property, runs);
  expect(asJson).toBeGreaterThan(runs.numRuns * 0.9);
});
