import type { Node } from "libpg-query";
import { wordsOf } from "./code/tree.ts";

/** What Postgres calls a result column that has no alias. */
export function defaultName(node: Node): string {
  const weak =
    "TypeCast" in node
      ? wordsOf(node.TypeCast.typeName?.names).at(-1)
      : "CaseExpr" in node
        ? "case"
        : undefined;
  return ownName(node) ?? weak ?? "?column?";
}

/** A name that also shows through a cast or an ELSE. */
function ownName(node: Node | undefined): string | undefined {
  if (!node) return undefined;
  if ("ColumnRef" in node) return wordsOf(node.ColumnRef.fields).at(-1);
  if ("FuncCall" in node) return wordsOf(node.FuncCall.funcname).at(-1);
  if ("TypeCast" in node) return ownName(node.TypeCast.arg);
  if ("CaseExpr" in node) return ownName(node.CaseExpr.defresult);
  if ("A_Indirection" in node) return ownName(node.A_Indirection.arg);
  if ("A_Expr" in node) return node.A_Expr.kind === "AEXPR_NULLIF" ? "nullif" : undefined;
  if ("CoalesceExpr" in node) return "coalesce";
  if ("MinMaxExpr" in node) return node.MinMaxExpr.op === "IS_LEAST" ? "least" : "greatest";
  if ("A_ArrayExpr" in node) return "array";
  if (!("SubLink" in node)) return undefined;
  const { subLinkType, subselect } = node.SubLink;
  if (subLinkType !== "EXPR_SUBLINK") return subLinkType === "EXISTS_SUBLINK" ? "exists" : undefined;
  const [target] = subselect && "SelectStmt" in subselect ? (subselect.SelectStmt.targetList ?? []) : [];
  const { name, val } = target && "ResTarget" in target ? target.ResTarget : {};
  return name ?? (val && defaultName(val));
}
