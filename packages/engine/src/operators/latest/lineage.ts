import { outdatedCounter, type PlanNodeOf } from "@casement/topology";
import type { KeptInput, Lineage, LineageContext } from "../../operator-interface/lineage.ts";
import { keyText } from "../../records/keys.ts";
import type { StreamRecord } from "../../records/record.ts";
import { madeOfLast } from "../common/lineage/parts.ts";
import type { AllRows } from "./all-rows.ts";

/** A row comes from the last record of its key that was not passed over for being older. */
export function latestLineage(node: PlanNodeOf<"latest">, context: LineageContext): Lineage {
  const keyOf = context.compile.key(node.key);
  const groupOf = (record: StreamRecord) => keyText(keyOf(record));
  const rowKeyOf = node.keepsAll ? () => (context.operator as AllRows).lastKey : groupOf;
  const last = context.memory<KeptInput | null>("last");
  const outdated = context.operatorContext.counter(outdatedCounter);
  let outdatedBefore = 0;
  return {
    arrive() {
      outdatedBefore = outdated.count;
    },
    arrived(record, isDropped) {
      const key = isDropped || !context.mayFollow(record.timestamp) ? null : rowKeyOf(record);
      if (key === null || !context.follows(key, record.timestamp)) return;
      if (outdated.count === outdatedBefore) last.set(key, context.keep());
      else context.missed({ reason: "late", message: "Its key already had a newer record." });
    },
    makeupOf: ({ record }) => madeOfLast(record.key as string, last.get(record.key as string)),
    whyNot: () => ({ reason: "no-output", message: "It left its key's row as that was." }),
    ...(!node.keepsAll && { near: { groupOf, slackMs: 0 } }),
  };
}
