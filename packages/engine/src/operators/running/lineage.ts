import type { PlanNodeOf } from "@casement/topology";
import type { Lineage, LineageContext } from "../../operator-interface/lineage.ts";
import { keyText } from "../../records/keys.ts";
import type { StreamRecord } from "../../records/record.ts";
import { Deque } from "../../state/deque.ts";
import { InputsByTime } from "../common/lineage/by-time.ts";
import { entryOf, type Member, Members, noMembers } from "../common/lineage/members.ts";

interface Frame {
  members: Members;
  /** Oldest first, with the record that was released last. Empty if the frame has no bound. */
  order: Deque<{ timestamp: number; member: Member | null }>;
}

const oldestIn = (order: Frame["order"]) => order.at(order.first)?.timestamp ?? Infinity;

/** A result comes from its own record and from those in its frame. */
export function runningLineage(node: PlanNodeOf<"running">, context: LineageContext): Lineage {
  const keyOf = context.compile.key(node.groupBy);
  const groupOf = (record: StreamRecord) => keyText(keyOf(record));
  const waiting = new InputsByTime(context);
  const frames = context.memory<Frame>("frames");
  const most = (node.rows ?? Infinity) + (node.current ? 0 : 1);
  const sizeMs = node.sizeMs ?? Infinity;

  /** The record has its group as its key. */
  function enter(record: StreamRecord): void {
    const { key, timestamp } = record;
    const group = key as string;
    const range = context.rangeOf(group);
    if (range === undefined || timestamp < range.from || timestamp > range.to) return;
    const { members, order } = entryOf<Frame>(frames, group, () => ({
      members: new Members(context.room),
      order: new Deque(),
    }));
    const member = members.add(waiting.take(group, record), undefined);
    if (most === Infinity && sizeMs === Infinity) return;
    order.push({ timestamp, member });
    while (order.size > most || oldestIn(order) < timestamp - sizeMs) members.remove(order.shift().member);
  }

  return {
    arrive(record) {
      const group = context.mayFollow(record.timestamp) ? groupOf(record) : null;
      if (group !== null) waiting.add(group, record.timestamp);
    },
    witness: { took: ([record]) => enter(record as StreamRecord) },
    makeupOf({ record: { key, timestamp } }) {
      const frame = frames.get(key as string);
      const list = frame?.members.snapshot() ?? noMembers;
      const from = timestamp - sizeMs;
      const oldest = frame?.order.size === most ? oldestIn(frame.order) : from;
      const isShort = context.unseenUntil > -Infinity && oldest <= context.unseenUntil;
      return () => ({
        needs: [{ group: key as string, from, to: timestamp }],
        parts: list().map(({ input }) => ({ input })),
        isShort,
      });
    },
    whyNot: () => ({ reason: "held", message: "It waits for the clock to pass its grace." }),
    // A frame of so many rows has no range of time that a record could have missed.
    ...(node.rows === null && { near: { groupOf, slackMs: 0, later: "dropped" } }),
  };
}
