import type { Row } from "../../records/change.ts";
import { compositeKey } from "../../state/composite-key.ts";
import type { ValueCodec } from "../../state/keyed-store.ts";
import { rankKey } from "../../state/rank-key.ts";
import { recordCodec } from "../../state/record-codec.ts";

// A short top of events keeps each group's places as one list. That needs no ordered store, and mostly no text.

/** A list is copied for each record that enters it. */
export const LONGEST_LIST = 16;

export interface Listed {
  /** The first value that it is ordered by, negated if that is descending. NaN unless it is a double. */
  lead: number;
  /** As in a candidate's entry. Null if `lead` is all that it is ordered by. */
  order: string | null;
  arrival: number;
  row: Row;
}

export const listCodec: ValueCodec<Listed[]> = {
  write(list, writer) {
    writer.count(list.length);
    for (const { lead, order, arrival, row } of list) {
      writer.number(lead);
      writer.json(order);
      writer.number(arrival);
      recordCodec.write(row, writer);
    }
  },
  read: (reader) =>
    Array.from({ length: reader.count() }, () => ({
      lead: reader.number(),
      order: reader.json() as string | null,
      arrival: reader.number(),
      row: recordCodec.read(reader),
    })),
  bytes: (list) => list.reduce((sum, { order, row }) => sum + 80 + (order?.length ?? 0) + row.sizeBytes, 0),
};

type Rank = Pick<Listed, "lead" | "order">;

const textOf = ({ lead, order }: Rank) => order ?? rankKey(lead, false);

/** The entry that it would have among ordered candidates. */
export function entryOf(group: string, listed: Omit<Listed, "row">): string {
  return `${group}${textOf(listed)}\0${compositeKey(listed.arrival)}`;
}

/** Where the newest record goes in a list, from 0. Among equals it comes last. */
export function indexFor(newest: Rank, list: readonly Listed[]): number {
  let index = list.length;
  while (index > 0 && outranks(newest, list[index - 1] as Listed)) index--;
  return index;
}

/** Whether the leads alone tell the two apart. */
export function haveOtherLeads(a: Rank, b: Rank): boolean {
  return a.lead < b.lead || a.lead > b.lead;
}

function outranks(a: Rank, b: Rank): boolean {
  if (haveOtherLeads(a, b)) return a.lead < b.lead;
  return (a.order !== null || b.order !== null) && textOf(a) < textOf(b);
}
