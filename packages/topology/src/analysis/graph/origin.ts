import type { Aggregate } from "../../aggregates/option.ts";
import type { PassThrough } from "../../definitions/flow.ts";
import { droppedPort } from "../../definitions/ports.ts";
import type { Ast } from "../../expressions/syntax/ast.ts";
import type { Plan, PlanNode } from "../../model/plan.ts";
import { flowOf } from "../../nodes/index.ts";

export const windowBounds = ["windowStart", "windowEnd"];

/** A filter, route or map, and the port by which the rows leave it. */
export interface Step {
  id: string;
  port: string;
  passThrough: PassThrough;
  keepsKeys: boolean;
}

/** The node that made a sink's rows, seen through the filters, routes and maps behind it. */
export interface Origin {
  node: PlanNode;
  /** From that node to the sink. */
  steps: Step[];
  /** Those of its aggregates that reach the sink, by the names that they have there. */
  aggregates: Aggregate[];
  /** The name under which a field reaches the sink. Null if it doesn't. */
  nameOf(field: string): string | null;
  keepsKeys: boolean;
}

/** Gives a sink's origin, or null where rows of several origins meet, or the rows are dropped records. */
export function originsIn(plan: Plan): (sink: PlanNode) => Origin | null {
  const nodes = new Map(plan.nodes.map((node) => [node.id, node]));
  return (sink) => {
    const steps: Step[] = [];
    for (let node = sink; ; ) {
      const [edge, other] = node.inputs;
      const before = edge && nodes.get(edge.from);
      if (!before || other || edge.fromPort === droppedPort) return null;
      node = before;
      const { passThrough, resultKey } = flowOf(node);
      if (passThrough === null) return originAt(node, steps.reverse());
      steps.push({ id: node.id, port: edge.fromPort, passThrough, keepsKeys: resultKey.from === "record" });
    }
  };
}

function originAt(node: PlanNode, steps: Step[]): Origin {
  const nameOf = (field: string) =>
    steps.reduce<string | null>((name, step) => name && nameAfter(step, name, field), field);
  const aggregates = (flowOf(node).aggregates ?? []).flatMap((aggregate) => {
    const as = nameOf(aggregate.as);
    return as === null ? [] : { ...aggregate, as };
  });
  return { node, steps, aggregates, nameOf, keepsKeys: steps.every(({ keepsKeys }) => keepsKeys) };
}

/** What the origin's `field`, which has `name` in front of a step, is called behind it. */
export function nameAfter({ passThrough: edit }: Step, name: string, field: string): string | null {
  if (edit.kind === "select") return name;
  if (!edit.replacesValue && !edit.sets.includes(name) && !edit.drops.includes(name)) return name;
  const copy = [...edit.assigned()].find(([to, ast]) => !to.includes(".") && copied(ast, field) === name);
  return copy?.[0] ?? null;
}

/** Sees through what SQL draws: a window's bound as ISO text, and a sum that is null if it is of no values. */
function copied(ast: Ast, field: string): string | null {
  if (ast.kind === "field") return ast.name;
  if (windowBounds.includes(field)) {
    const [time, pattern] = ast.kind === "call" && ast.name === "formatTime" ? ast.args : [];
    return time?.kind === "field" && !pattern ? time.name : null;
  }
  const isOrNull =
    ast.kind === "conditional" && ast.whenTrue.kind === "literal" && ast.whenTrue.value === null;
  return isOrNull && field !== "retracted" ? copied(ast.whenFalse, field) : null;
}

/** The fields that hold the bounds of a window's results, if they are enough to tell its windows apart. */
export function boundsOf({ node, nameOf }: Origin) {
  if (!("emit" in node && "retentionMs" in node)) return null;
  const [start, end] = [nameOf("windowStart"), nameOf("windowEnd")];
  const isGrid = node.kind === "tumbling" || node.kind === "hopping";
  const sizeMs = isGrid ? node.sizeMs : null;
  // Months, and days in a time zone, differ in length, so one bound doesn't give the other.
  const isEven = isGrid && (node.timeZone ?? "UTC") === "UTC" && !("period" in node && node.period);
  return (start && end) || (isEven && (start || end)) ? { window: node, start, end, sizeMs } : null;
}
