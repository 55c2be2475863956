import type { PlanNodeOf } from "@casement/topology";
import type { OperatorDefinition, SilenceCause, SilenceFacts } from "../../operator-interface/definition.ts";
import { TimeOrder } from "../common/time-order.ts";
import { figure, records } from "../common/wording.ts";
import { patternLineage } from "./lineage.ts";
import { ATTEMPTS, PatternOperator } from "./pattern.ts";

export const patternOperator: OperatorDefinition<PlanNodeOf<"pattern">> = {
  create: (node, context) => new PatternOperator(node, context),
  role: "processor",
  keepsHistory: false,
  keepsRecords: false,
  requiredExpressions: ({ groupBy, steps }) => [
    { gives: "key", expression: groupBy },
    ...steps.flatMap(({ where }) => (where ? { gives: "condition" as const, expression: where } : [])),
  ],
  explainSilence,
  lineage: patternLineage,
  letters: {
    obstacle: (_, reason) =>
      reason === "failed" ? "These are a pattern's attempts, and not its input." : null,
  },
  savedState: {
    contents: ({ rows }) => [
      { count: rows(ATTEMPTS), one: "group with open attempts", many: "groups with open attempts" },
      TimeOrder.contents(rows),
    ],
    clockIn: TimeOrder.clockIn,
    fromFormat1: null,
  },
};

function explainSilence(node: PlanNodeOf<"pattern">, facts: SilenceFacts): SilenceCause | null {
  const { name, received, operator } = facts;
  const { steps = [], open = 0 } = operator.answers?.attempts?.({ type: "attempts", node: node.id }) ?? {};
  const index = steps.findIndex(({ passed }) => passed === 0);
  const [stuck, before] = [node.steps[index], steps[index - 1]];
  if (stuck === undefined) return null;
  const wait = TimeOrder.explainWait(facts);
  if (wait && before === undefined && open === 0) return wait;

  const needs = `${records(stuck.times)}${stuck.where ? ` where \`${stuck.where.text}\`` : ""}`;
  const start = before
    ? `${name} has had ${figure(before.passed)} ${before.passed === 1 ? "attempt" : "attempts"} get past the step "${before.as}", and none past`
    : `${name} has had ${records(received)}, and no attempt has got past its first step,`;
  const enders = [node.strict && "a record in between", node.unless && `\`${node.unless.text}\``].filter(
    Boolean,
  );
  const ended = enders.length > 0 ? ` An attempt ends early on ${enders.join(" or ")}.` : "";
  const message = `${start} "${stuck.as}", which needs ${needs}. Open attempts: ${figure(open)}.${ended}`;
  return { code: "no-match", message: wait ? `${message} ${wait.message}` : message };
}
