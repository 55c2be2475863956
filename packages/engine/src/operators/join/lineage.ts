import { filtersLeft, type JoinPlan } from "@casement/topology";
import type { KeptInput, Lineage, LineageContext, Need } from "../../operator-interface/lineage.ts";
import { isSameRow } from "../../records/change.ts";
import type { CompactKey } from "../../records/keys.ts";
import { StreamRecord } from "../../records/record.ts";
import { InputsByTime } from "../common/lineage/by-time.ts";
import { entryOf } from "../common/lineage/members.ts";
import { partsOf, wholeGroup } from "../common/lineage/parts.ts";
import type { SideName } from "./tally.ts";
import { whyNotJoined } from "./why-not.ts";

interface Pair {
  key: CompactKey | null;
  left: StreamRecord | null;
  right: StreamRecord | null;
}

const SIDES = ["left", "right"] as const;
const groupOf = (side: string, key: CompactKey | null) => (key === null ? side : `${side} ${key}`);

/** For every join that gives events. A result comes from the one or two records that the join made it of. */
export function eventJoinLineage(node: JoinPlan, context: LineageContext): Lineage {
  const keyOf = { left: context.compile.key(node.leftKey), right: context.compile.key(node.rightKey) };
  const looksUp = node.with === "table" || node.with === "table-rows";
  const isStream = node.with === "stream" || node.with === "stream-forever";
  const remembered = new InputsByTime(context);
  const latest = context.memory<KeptInput | null>("latest");
  /** By join key, and then by the row's own. */
  const rows = context.memory<Map<string, KeptInput>>("right");
  let inHand: StreamRecord | null = null;
  let sideInHand = "";
  /** The last is being sent. The others tell which of several equal records it has. */
  let pairs: Pair[] = [];

  function equalsBefore(side: SideName, pair: Pair): number {
    const own = pair[side] as StreamRecord;
    const isLike = (other: Pair) =>
      other !== pair &&
      other.key === pair.key &&
      SIDES.every((each) => (other[each] === null) === (pair[each] === null)) &&
      (looksUp || other[side]?.timestamp === own.timestamp) &&
      isSameRow(other[side], own);
    return pairs.filter(isLike).length;
  }

  function find(side: SideName, pair: Pair, needs: Need[]): KeptInput | null | undefined {
    const record = pair[side] as StreamRecord;
    const { timestamp } = record;
    if (side === sideInHand && inHand?.timestamp === timestamp && isSameRow(inHand, record))
      return context.keep();
    const group = groupOf(side, pair.key);
    needs.push(looksUp ? wholeGroup(group) : { group, from: timestamp, to: timestamp });
    if (context.rangeOf(group) === undefined) return undefined;
    if (node.with === "table") return latest.get(group);
    const equals = looksUp
      ? [...(rows.get(group)?.values() ?? [])].filter((row) => isSameRow(row.record, record))
      : remembered.find(group, record);
    return node.with === "table-as-of" && side === "right" ? equals.at(-1) : equals[equalsBefore(side, pair)];
  }

  return {
    arrive(record, port) {
      const { timestamp } = record;
      inHand = record;
      sideInHand = port;
      if (pairs.length > 0) pairs = [];
      if ((looksUp && port === "left") || !context.mayFollow(timestamp)) return;
      const group = groupOf(port, keyOf[port as SideName](record));
      if (!looksUp) remembered.add(group, timestamp);
      else if (context.follows(group, timestamp)) latest.set(group, context.keep());
    },
    arrived() {
      inHand = null;
    },
    change({ key, before, after, timestamp }) {
      if (!context.mayFollow(timestamp)) return;
      if (before !== null) rows.get(groupOf("right", keyOf.right(before)))?.delete(key);
      const group = after && groupOf("right", keyOf.right(after));
      const input = group !== null && context.follows(group, timestamp) ? context.keep() : null;
      if (group !== null && input !== null) entryOf(rows, group, () => new Map()).set(key, input);
    },
    witness: {
      paired(key, left, right) {
        // Records that a clock releases come by time, and may be millions.
        const last = pairs.at(-1);
        if (inHand === null && (last?.left ?? last?.right)?.timestamp !== (left ?? right)?.timestamp)
          pairs = [];
        pairs.push({ key, left, right });
      },
    },
    makeupOf() {
      const pair = pairs.at(-1) as Pair;
      const needs: Need[] = [];
      const inputs = SIDES.filter((side) => pair[side] !== null).map((side) => find(side, pair, needs));
      return () => ({
        needs,
        parts: inputs.flatMap((input) => partsOf(input)),
        isShort: inputs.some((input) => !input),
      });
    },
    whyNot: (_, port) =>
      isStream || port === "left"
        ? whyNotJoined(node, port)
        : { reason: "held", message: "It went into the join's table, and no record has met it there." },
    pretend(record, port) {
      if (port === "right" && !isStream) return [];
      const value = filtersLeft(node) ? record.value : { left: null, right: null, [port]: record.value };
      return [new StreamRecord(keyOf[port as SideName](record), record.timestamp, value)];
    },
    waitsForPartners: !looksUp,
  };
}
