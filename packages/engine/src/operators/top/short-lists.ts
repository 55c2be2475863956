import { type Json, parseAnyNumber, parseJson } from "@casement/topology";
import { decodeText } from "../../decoding/text.ts";
import { copyOfRow, type KeyNote, type Row } from "../../records/change.ts";
import type { CompactKey } from "../../records/keys.ts";
import { StreamRecord } from "../../records/record.ts";
import { compositeKey } from "../../state/composite-key.ts";
import type { ValueCodec } from "../../state/keyed-store.ts";
import { rankKey } from "../../state/rank-key.ts";
import { recordCodec } from "../../state/record-codec.ts";

// A short top of events keeps each group's places as one list. That needs no ordered store, and mostly no text.

/** A list is copied for each record that enters it. */
export const LONGEST_LIST = 16;

const encoder = new TextEncoder();

/** A row that only ever goes out decoded. As text it costs the collector far less than a buffer of its own does. */
export class TextRow {
  constructor(
    readonly key: CompactKey | null,
    readonly timestamp: number,
    readonly json: string,
  ) {}

  get value(): Json {
    return parseJson(this.json, parseAnyNumber);
  }

  get sizeBytes(): number {
    return 100 + this.json.length;
  }
}

/** A copy to keep for long. */
export function keptRow(record: StreamRecord, goesOutDecoded: boolean): Row | TextRow {
  const { bytes, start, end } = record;
  if (bytes !== null && goesOutDecoded)
    return new TextRow(record.compactKey, record.timestamp, decodeText(bytes, start, end));
  const detached = record.detached();
  return detached === record ? copyOfRow(record) : detached;
}

export function wholeRow(row: Row | TextRow): Row {
  if (!(row instanceof TextRow)) return row;
  const bytes = encoder.encode(row.json);
  return new StreamRecord(row.key, row.timestamp, undefined, bytes, 0, bytes.length);
}

/** Its note is that of the key of its present place. */
export interface Listed extends KeyNote {
  /** The first value that it is ordered by, negated if that is descending. NaN unless it is a double. */
  lead: number;
  /** As in a candidate's entry. Null if `lead` is all that it is ordered by. */
  order: string | null;
  arrival: number;
  row: Row | TextRow;
}

export const listCodec: ValueCodec<Listed[]> = {
  write(list, writer) {
    writer.count(list.length);
    for (const { lead, order, arrival, row } of list) {
      writer.number(lead);
      writer.json(order);
      writer.number(arrival);
      recordCodec.write(wholeRow(row), writer);
    }
  },
  read: (reader) =>
    Array.from({ length: reader.count() }, () => ({
      lead: reader.number(),
      order: reader.json() as string | null,
      arrival: reader.number(),
      row: recordCodec.read(reader),
      filedIn: 0,
      filedAt: 0,
    })),
  bytes: (list) => list.reduce((sum, { order, row }) => sum + 80 + (order?.length ?? 0) + row.sizeBytes, 0),
};

type Rank = Pick<Listed, "lead" | "order">;

const textOf = ({ lead, order }: Rank) => order ?? rankKey(lead, false);

/** The entry that it would have among ordered candidates. */
export function entryOf(group: string, listed: Rank & { arrival: number }): string {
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
