import type { Node } from "libpg-query";
import { wordsOf } from "../scalars/index.ts";

/** The name of a called function, without its schema. */
export function calledName(node: Node | undefined): string | undefined {
  return node && "FuncCall" in node ? wordsOf(node.FuncCall.funcname).at(-1) : undefined;
}

/** The first part of a tree that passes the test. The insides of subqueries are left out. */
export function findNode(tree: unknown, test: (node: Node) => boolean): Node | undefined {
  if (typeof tree !== "object" || tree === null || "SelectStmt" in tree) return undefined;
  if (!Array.isArray(tree) && test(tree as Node)) return tree as Node;
  for (const part of Object.values(tree)) {
    const found = findNode(part, test);
    if (found) return found;
  }
  return undefined;
}

/** The first position that a tree has. */
export function startOf(tree: unknown): number {
  return findLocation(tree) ?? 0;
}

function findLocation(tree: unknown): number | undefined {
  if (typeof tree !== "object" || tree === null) return undefined;
  if ("location" in tree) return Number(tree.location);
  for (const part of Object.values(tree)) {
    const found = findLocation(part);
    if (found !== undefined) return found;
  }
  return undefined;
}

export function wholeNumberOf(node: Node | undefined): number | undefined {
  return node && "A_Const" in node && node.A_Const.ival ? (node.A_Const.ival.ival ?? 0) : undefined;
}

/** The parts of a condition that AND joins. BETWEEN counts as its two comparisons. */
export function conjunctsOf(node: Node | undefined): Node[] {
  if (node === undefined) return [];
  if ("BoolExpr" in node && node.BoolExpr.boolop === "AND_EXPR")
    return (node.BoolExpr.args ?? []).flatMap(conjunctsOf);
  if (!("A_Expr" in node) || node.A_Expr.kind !== "AEXPR_BETWEEN") return [node];
  const { lexpr, rexpr, location } = node.A_Expr;
  const bounds = rexpr && "List" in rexpr ? (rexpr.List.items ?? []) : [];
  return bounds.map((bound, index) => operation(index === 0 ? ">=" : "<=", lexpr, bound, location));
}

export function operation(operator: string, lexpr?: Node, rexpr?: Node, location?: number): Node {
  return { A_Expr: { kind: "AEXPR_OP", name: [{ String: { sval: operator } }], lexpr, rexpr, location } };
}
