import type { Json } from "@casement/topology";
import type { GroupStates } from "../../aggregates/groups/group-aggregates.ts";
import type { KeyNote } from "../../records/change.ts";
import type { CompactKey } from "../../records/keys.ts";
import { estimateBytes } from "../../records/size.ts";
import type { ValueCodec } from "../../state/keyed-store.ts";

export interface Group extends KeyNote {
  /** Its events so far, or its present rows. */
  members: number;
  /** The node's clock when it last got an event. */
  touchedAt: number;
  /** The values of a named `groupBy`. */
  fields: Json[];
  states: GroupStates;
}

export const groupCodec: ValueCodec<Group> = {
  write({ members, touchedAt, fields, states }, writer) {
    writer.number(members);
    writer.number(touchedAt);
    writer.json(fields);
    writer.json(states);
  },
  read: (reader) => ({
    members: reader.number(),
    touchedAt: reader.number(),
    fields: reader.json() as Json[],
    states: reader.json() as GroupStates,
    filedIn: 0,
    filedAt: 0,
  }),
  bytes: ({ fields, states }) => 64 + estimateBytes(fields) + estimateBytes(states),
};

/** A group that this step has changed, with the values of its row as the step found it. */
export interface Touched {
  key: CompactKey;
  group: Group;
  before: Json[] | null;
}

export const touchedCodec: ValueCodec<Touched> = {
  write({ key, group, before }, writer) {
    writer.key(key);
    groupCodec.write(group, writer);
    writer.json(before);
  },
  read: (reader) => ({
    key: reader.key(),
    group: groupCodec.read(reader),
    before: reader.json() as Json[] | null,
  }),
  bytes: ({ group, before }) => 64 + groupCodec.bytes(group) + estimateBytes(before),
};
