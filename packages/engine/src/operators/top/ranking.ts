import { isJsonObject, type PlanNodeOf } from "@casement/topology";
import { copyOfRow, type Row } from "../../records/change.ts";
import { StreamRecord } from "../../records/record.ts";
import type { KeyedStore, ValueCodec } from "../../state/keyed-store.ts";
import { copyOfFields, setNamed } from "../common/dotted-names.ts";
import { entryOf, type Listed, TextRow, wholeRow } from "./short-lists.ts";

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
  /** The entry and the rank of the last that is shown. The entry is empty if the group's places are a list. */
  last: string;
  lastRank: number;
  touchedAt: number;
  /** The lead of the last in a full list, or NaN if that isn't known. It is not saved. */
  lastLead: number;
}

export function emptyGroup(): TopGroup {
  return { candidates: 0, shown: 0, lastRank: 0, touchedAt: 0, last: "", lastLead: Number.NaN };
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
    lastLead: Number.NaN,
  }),
  bytes: ({ last }) => 100 + last.length,
};

/** Reads places from the ordered candidates, or from a group's list. */
export class Ranking {
  constructor(
    private readonly node: PlanNodeOf<"top">,
    readonly candidates: KeyedStore<Row>,
    readonly lists: KeyedStore<Listed[]>,
  ) {}

  get hasTies(): boolean {
    return this.node.ties;
  }

  /** A group's whole top. */
  places(group: string): Generator<Place> {
    return this.placesAfter(null, this.candidatesOf(group));
  }

  /** In their order. */
  candidatesOf(group: string): Iterable<Candidate> {
    return this.listedIn(group) ?? this.candidates.scan({ prefix: group });
  }

  /** Undefined unless the group's places are a list. */
  listedIn(group: string): Candidate[] | undefined {
    return this.lists.get(group)?.map((listed) => [entryOf(group, listed), wholeRow(listed.row)]);
  }

  /** A group's whole top, as the node gives it. */
  resultsOf(group: string): Row[] {
    const list = this.lists.get(group)?.slice(0, this.node.n);
    if (list === undefined) return Array.from(this.places(group), (place) => this.resultOf(group, place));
    return list.map(({ row }, index) => this.rowOf(`${group}${index + 1}]`, row, index + 1));
  }

  /** The result under a key. */
  resultAt(key: string): Row | null {
    return this.resultsOf(key.slice(0, key.lastIndexOf(",") + 1)).find((row) => row.key === key) ?? null;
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
    return this.rowOf(`${group}${place}]`, row, rank);
  }

  rowOf(key: string, row: Row | TextRow, rank: number): Row {
    const { rankAs, ignoreCase } = this.node;
    if (rankAs === null) return copyOfRow(wholeRow(row), key);
    return new StreamRecord(key, row.timestamp, () => {
      const given = row instanceof TextRow ? row.value : copyOfRow(row).value;
      // What has just been parsed is shared with nothing.
      const value = row instanceof TextRow && isJsonObject(given) ? given : copyOfFields(given);
      setNamed(value, rankAs, rank, ignoreCase);
      return value;
    });
  }
}
