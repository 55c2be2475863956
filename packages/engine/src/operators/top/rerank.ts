import type { TableOutput } from "../../operator-interface/table.ts";
import type { Row } from "../../records/change.ts";
import { compareText } from "../../state/key-table.ts";
import type { ValueCodec } from "../../state/keyed-store.ts";
import { recordCodec } from "../../state/record-codec.ts";
import type { StepMap } from "../common/step-map.ts";
import {
  type Candidate,
  orderOf,
  type Place,
  type Ranking,
  type TopGroup,
  topGroupCodec,
} from "./ranking.ts";
import { type Listed, listCodec } from "./short-lists.ts";

/** What a step has done to a group. The store of candidates has all of it already, and `state` only the count. */
export interface Touched {
  key: string;
  state: TopGroup;
  /** The first entry that came or went, of those that can change the top. */
  first: string | null;
  /** Of the places as the step found them. */
  removed: Candidate[];
  /** If the group's places are a list, and records have entered it: the new list, which is not stored yet. */
  list: Listed[] | null;
}

export const touchedCodec: ValueCodec<Touched> = {
  write({ key, state, first, removed, list }, writer) {
    writer.key(key);
    topGroupCodec.write(state, writer);
    writer.json(first);
    writer.count(removed.length);
    for (const [entry, row] of removed) {
      writer.json(entry);
      recordCodec.write(row, writer);
    }
    writer.count(Number(list !== null));
    if (list !== null) listCodec.write(list, writer);
  },
  read: (reader) => ({
    key: String(reader.key()),
    state: topGroupCodec.read(reader),
    first: reader.json() as string | null,
    removed: Array.from({ length: reader.count() }, () => [String(reader.json()), recordCodec.read(reader)]),
    list: reader.count() === 0 ? null : listCodec.read(reader),
  }),
  // One row stands for all, as this is asked after each change.
  bytes: ({ state, removed, list }) =>
    200 +
    listCodec.bytes(list ?? []) +
    topGroupCodec.bytes(state) +
    removed.length * (removed[0]?.[1].sizeBytes ?? 0),
};

/**
 * Sends the places that a step has changed, and notes where the top now ends. The places in front of the first entry
 * that was touched are as they were, and are not read.
 *
 * `added` has the entries that have come in among the old places.
 */
export function* rerank(
  ranking: Ranking,
  touched: Touched,
  added: StepMap<true>,
  out: TableOutput,
): Generator<void> {
  const { key: group, state } = touched;
  const first = touched.first as string;
  const from = state.shown > 0 && first > state.last ? `${state.last}\0` : first;
  const tail = () => ranking.candidates.scan({ prefix: group, from });

  const old = [...touched.removed];
  for (const candidate of tail()) {
    if (candidate[0] > state.last) break;
    if (!added.has(candidate[0])) old.push(candidate);
    yield;
  }
  old.sort(([a], [b]) => compareText(a, b));

  const previous = placeBefore(ranking, touched, from, state.shown - old.length);
  const oldPlaces = ranking.placesAfter(previous, old);
  const nextOld = (): Row | null => {
    const next = oldPlaces.next();
    return next.done ? null : ranking.resultOf(group, next.value);
  };
  let last = previous;
  for (const place of ranking.placesAfter(previous, tail())) {
    const row = ranking.resultOf(group, place);
    out.send(row.key as string, nextOld(), row);
    last = place;
    yield;
  }
  for (let row = nextOld(); row !== null; row = nextOld()) yield out.send(row.key as string, row, null);
  noteEnd(state, last);
}

export function noteEnd(state: TopGroup, last: Omit<Place, "row"> | null | undefined): void {
  state.shown = last?.place ?? 0;
  state.last = last?.entry ?? "";
  state.lastRank = last?.rank ?? 0;
}

/** The candidate in front of `from`, which has this place. */
function placeBefore(ranking: Ranking, { key, state }: Touched, from: string, place: number) {
  if (place === 0) return null;
  let found: Omit<Place, "row"> | null = null;
  for (const [entry] of ranking.candidates.scan({ prefix: key, from, reverse: true })) {
    if (entry === from) continue;
    if (found === null) found = { entry, place, rank: place };
    else if (orderOf(entry) === orderOf(found.entry)) found.rank--;
    else break;
    if (!ranking.hasTies) break;
    // Only the last equals can be more than n, and their rank is known.
    if (orderOf(entry) === orderOf(state.last)) return { ...found, rank: state.lastRank };
  }
  return found;
}
