import {
  describeDuration,
  type Json,
  type JsonObject,
  type PlanNodeOf,
  roundDurationUp,
} from "@casement/topology";
import type { JoinAnswer } from "../../api/join-inspection.ts";
import type { OperatorDefinition } from "../../operator-interface/definition.ts";
import type { Operator, OperatorContext } from "../../operator-interface/operator.ts";
import { nameItems, savedObject } from "../../state/saved.ts";
import { clockFromFormat1 } from "../../state/stream-clock.ts";
import { figure, records } from "../common/wording.ts";
import { AsOfJoin } from "./as-of-join.ts";
import { ForeverJoin } from "./forever-join.ts";
import { eventJoinLineage } from "./lineage.ts";
import { RowsJoin } from "./rows-join.ts";
import { StreamJoin } from "./stream-join.ts";
import { TableJoin } from "./table-join.ts";
import { tableJoinLineage } from "./tables/lineage.ts";
import { TwoTableJoin } from "./two-table-join.ts";

export const joinOperator: OperatorDefinition<PlanNodeOf<"join">> = {
  create,
  role: "processor",
  keepsHistory: true,
  keepsRecords: false,
  requiredExpressions: ({ leftKey, rightKey }) => [
    { gives: "key", expression: leftKey, port: "left" },
    { gives: "key", expression: rightKey, port: "right" },
  ],
  explainSilence({ id, kind }, { name, operator }) {
    const join = operator.answers?.join?.({ type: "join", node: id });
    if (kind === "anti" && join && join.left.matched > 0)
      return { code: "no-output", message: `${name} is an anti join, and all on its left had a partner.` };
    return join ? { code: "no-match", message: describeNoMatch(name, join) } : null;
  },
  lineage: (node, context) =>
    (node.with === "two-tables" ? tableJoinLineage : eventJoinLineage)(node, context),
  letters: {
    obstacle: (_, reason) =>
      reason === "late"
        ? "A join has used these records as far as it could, and would give their pairs twice."
        : null,
    keepsLast: (node, isReached) =>
      node.with !== "table-as-of" && node.inputs.some(({ from, toTable }) => toTable && isReached(from)),
  },
  savedState: {
    contents: ({ rows, waiting = 0 }) => [
      { count: rows("left") + rows("right"), one: "remembered record", many: "remembered records" },
      { count: waiting, one: "record that waits for a partner", many: "records that wait for a partner" },
      { count: rows("table"), one: "table row", many: "table rows" },
      { count: rows("versions"), one: "version of a row", many: "versions of rows" },
    ],
    clockIn: (state, settings) =>
      "before" in settings || "asOf" in settings ? savedObject(state, "clock") : null,
    fromFormat1,
  },
};

function create(node: PlanNodeOf<"join">, context: OperatorContext): Operator {
  switch (node.with) {
    case "stream":
      return new StreamJoin(node, context);
    case "stream-forever":
      return new ForeverJoin(node, context);
    case "table":
      return new TableJoin(node, context);
    case "table-as-of":
      return new AsOfJoin(node, context);
    case "table-rows":
      return new RowsJoin(node, context);
    case "two-tables":
      return new TwoTableJoin(node, context);
  }
}

function describeNoMatch(name: string, join: JoinAnswer): string {
  const had = `${name} has had ${records(join.left.seen)} on the left and ${figure(join.right.seen)} on the right`;
  const examples = [...join.unmatched, ...join.left.waitingSample, ...join.right.waitingSample];
  if (examples.some(({ why }) => why === "where")) return `${had}. Keys met, but no pair passed its where.`;
  if (join.with === "table-as-of" && join.left.waiting === join.left.seen && join.left.seen > 0)
    return `${had}. The left ones wait until the clock has passed their grace.`;
  const misses = examples.flatMap(({ nearest }) => nearest?.missedByMs ?? []);
  if (misses.length > 0)
    return `${had}. The nearest partner seen missed by ${describeDuration(roundDurationUp(Math.min(...misses)))}.`;
  const key = examples.find(({ why }) => why === "key-not-seen")?.key;
  return `${had}, and none matched.${key ? ` The key "${key}", for one, has come on one side only.` : ""}`;
}

function fromFormat1(state: Json, settings: JsonObject): Json {
  const counts = (list: Json | undefined) => nameItems(list, "seen", "matched", "unmatched");
  if (settings.with !== "stream") {
    const { left, right } = nameItems(state, "left", "right");
    return { left: counts(left), right: counts(right) };
  }
  const side = (list: Json | undefined) => {
    const saved = nameItems(list, "highest", "counts");
    return { ...saved, counts: counts(saved.counts) };
  };
  const saved = nameItems(state, "clock", "pairs", "left", "right");
  return { ...saved, clock: clockFromFormat1(saved.clock), left: side(saved.left), right: side(saved.right) };
}
