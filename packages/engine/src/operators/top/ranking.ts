import type { PlanNodeOf } from "@casement/topology";
import type { ExpressionCompiler } from "../../expressions/compiler.ts";
import type { Reader } from "../../expressions/reader.ts";
import { copyOfRow, type Row } from "../../records/change.ts";
import { StreamRecord } from "../../records/record.ts";
import type { KeyedStore, ValueCodec } from "../../state/keyed-store.ts";
import { rankKey } from "../../state/rank-key.ts";
import { copyOfFields, setNamed } from "../common/dotted-names.ts";

// A candidate's entry is its group, its order, "\0" and what settles a tie. A group is written as the start of its
// results' keys, as in `["eu",`. No group begins another, so a scan by that prefix gives the group in its order.

export type Candidate = [entry: string, row: Row];

export const orderOf = (entry: string): string => entry.slice(0, entry.lastIndexOf("\0"));

export interface Place {
  entry: string;
  row: Row;
  place: number;
  /** The place, or with `ties` the lowest of its equals. */
  rank: number;
}

/** Where a group's top ends, which tells with no scan that most changes leave it alone. */
export interface TopGroup {
  candidates: number;
  shown: number;
  /** The entry and the rank of the last that is shown. */
  last: string;
  lastRank: number;
  touchedAt: number;
}

export const topGroupCodec: ValueCodec<TopGroup> = {
  write({ candidates, shown, last, lastRank, touchedAt }, writer) {
    for (const number of [candidates, shown, lastRank, touchedAt]) writer.number(number);
    writer.json(last);
  },
  read: (reader) => ({
    candidates: reader.number(),
    shown: reader.number(),
    lastRank: reader.number(),
    touchedAt: reader.number(),
    last: String(reader.json()),
  }),
  bytes: ({ last }) => 100 + last.length,
};

/** Reads places from the ordered candidates. */
export class Ranking {
  constructor(
    private readonly node: PlanNodeOf<"top">,
    readonly candidates: KeyedStore<Row>,
  ) {}

  get hasTies(): boolean {
    return this.node.ties;
  }

  /** A group's whole top. */
  places(group: string): Generator<Place> {
    return this.placesAfter(null, this.candidates.scan({ prefix: group }));
  }

  /** Gives out places to the candidates that follow `previous`, for as long as they are in the top. */
  *placesAfter(previous: Omit<Place, "row"> | null, candidates: Iterable<Candidate>): Generator<Place> {
    const { n, ties } = this.node;
    let last = previous;
    for (const [entry, row] of candidates) {
      const place = (last?.place ?? 0) + 1;
      const rank = ties && last !== null && orderOf(last.entry) === orderOf(entry) ? last.rank : place;
      if (rank > n) return;
      const next = { entry, row, place, rank };
      yield next;
      last = next;
    }
  }

  resultOf(group: string, { row, place, rank }: Place): Row {
    const { rankAs, ignoreCase } = this.node;
    const result = copyOfRow(row, `${group}${place}]`);
    if (rankAs === null) return result;
    const value = copyOfFields(result.value);
    setNamed(value, rankAs, rank, ignoreCase);
    return new StreamRecord(result.key, result.timestamp, value);
  }
}

/** Sorts in front of every `rankKey`. */
const NULL_FIRST = "!";

/** Gives the part of a record's entry that says where it ranks. */
export function orderReader({ orderBy }: PlanNodeOf<"top">, compile: ExpressionCompiler): Reader<string> {
  const parts = orderBy.map(({ by, descending, nullsFirst }): Reader<string> => {
    const read = compile.value(by);
    return (record) => {
      const value = read(record);
      return nullsFirst && value === null ? NULL_FIRST : rankKey(value, descending);
    };
  });
  return (record) => parts.reduce((key, part) => key + part(record), "");
}
