import { droppedPort } from "../document/topology.ts";
import { type Expression, walkAst } from "../expressions/ast.ts";
import { expressionsOf } from "../nodes/index.ts";
import type { FieldUse, PlanNode } from "../plan.ts";

/** What expressions read of a record's value. */
export function fieldsReadBy(...expressions: Expression[]): FieldUse {
  const fields = new Set<string>();
  let whole = false;
  for (const { ast } of expressions) {
    walkAst(ast, (part) => {
      if (part.kind === "field") fields.add(part.name);
      if (part.kind === "variable" && part.name === "$value") whole = true;
    });
  }
  return { fields: [...fields], whole };
}

export function readsKey(...expressions: (Expression | null)[]): boolean {
  let found = false;
  for (const expression of expressions) {
    if (expression === null) continue;
    walkAst(expression.ast, (part) => {
      found ||= part.kind === "variable" && part.name === "$key";
    });
  }
  return found;
}

function combine(uses: FieldUse[]): FieldUse {
  return { fields: [...new Set(uses.flatMap((use) => use.fields))], whole: uses.some((use) => use.whole) };
}

/** Sets each node's `reads`. `nodes` are upstream first. */
export function traceFieldUse(nodes: readonly PlanNode[]): void {
  const needs = new Map<string, FieldUse>();
  for (const node of nodes.toReversed()) {
    // A dropped record is wrapped in a new value, so what is read of that is not read of this one.
    const onward = node.outputs.filter((edge) => edge.fromPort !== droppedPort);
    const after = combine(onward.flatMap((edge) => needs.get(edge.to) ?? []));
    const needed = combine([fieldsReadBy(...expressionsOf(node)), neededFor(node, after)]);
    needs.set(node.id, needed);
    node.reads = node.type === "source" ? needed : after;
  }
}

/** What a node needs of its input, besides its own expressions, to give what is read `after` it. */
function neededFor(node: PlanNode, after: FieldUse): FieldUse {
  switch (node.type) {
    case "window":
      return { fields: [], whole: false };
    case "script":
      return { fields: [], whole: true };
    case "join":
      return { fields: [], whole: after.whole || after.fields.length > 0 };
    case "map":
      return node.set.length + node.drop.length > 0 ? { fields: [], whole: true } : after;
    default:
      return after;
  }
}
