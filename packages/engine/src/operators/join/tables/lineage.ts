import { filtersLeft, getField, type JoinPlan, type Json, rowKeyOfJoin } from "@casement/topology";
import type { KeptInput, Lineage, LineageContext } from "../../../operator-interface/lineage.ts";
import type { Row } from "../../../records/change.ts";
import { keyText } from "../../../records/keys.ts";
import { StreamRecord } from "../../../records/record.ts";
import { partsOf, wholeGroup } from "../../common/lineage/parts.ts";
import type { SideName } from "../tally.ts";
import type { TwoTableJoin } from "../two-table-join.ts";
import { whyNotJoined } from "../why-not.ts";

/** A row of a join of two tables comes from a row of each, or of one. */
export function tableJoinLineage(node: JoinPlan, context: LineageContext): Lineage {
  const keyOf = { left: context.compile.key(node.leftKey), right: context.compile.key(node.rightKey) };
  const last = {
    left: context.memory<KeptInput | null>("left"),
    right: context.memory<KeptInput | null>("right"),
  };

  function set(side: SideName, key: string | null, timestamp: number): void {
    if (key !== null && context.follows(`${side} ${key}`, timestamp)) last[side].set(key, context.keep());
  }

  /** Null for a side that the result lacks. */
  function rowKeyIn(result: Row | null, side: SideName): string | null {
    if (result === null) return null;
    const key = result.key as string;
    if (filtersLeft(node)) return side === "left" ? key : (context.operator as TwoTableJoin).partnerOf(key);
    if (getField(result.value, side) === null) return null;
    const shape = rowKeyOfJoin(node);
    if (shape === "both") return String((JSON.parse(key) as Json[])[side === "left" ? 0 : 1]);
    if (shape === "shared" || side === "left") return key;
    return keyText(keyOf.left(new StreamRecord(key, result.timestamp, getField(result.value, "left"))));
  }

  return {
    arrive(record) {
      if (context.mayFollow(record.timestamp)) set("right", keyText(keyOf.right(record)), record.timestamp);
    },
    change({ key, timestamp }, port) {
      if (context.mayFollow(timestamp)) set(port as SideName, key, timestamp);
    },
    makeupOf({ record, change }) {
      const sides = (["left", "right"] as const).flatMap((side) => {
        const present = rowKeyIn(record, side);
        const key = present ?? rowKeyIn(change?.before ?? null, side);
        const note = present === null ? "It is the last change of a row that the result had." : undefined;
        return key === null ? [] : { need: wholeGroup(`${side} ${key}`), input: last[side].get(key), note };
      });
      return () => ({
        needs: sides.map(({ need }) => need),
        parts: sides.flatMap(({ input, note }) => partsOf(input, note)),
        isShort: sides.some(({ input }) => !input),
      });
    },
    whyNot: (_, port) => whyNotJoined(node, port),
  };
}
