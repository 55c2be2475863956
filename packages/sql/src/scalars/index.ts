import { fieldExpression, formatDuration } from "@casement/topology";
import type { ColumnRef, Node, TypeName } from "libpg-query";
import { Refusal } from "../model/refusal.ts";
import type { Scalar, SqlType } from "../model/types.ts";

export interface Scope {
  /** Throws a `Refusal` for a name that is unknown or ambiguous. The code may be any expression. */
  column(ref: ColumnRef): Scalar;
  /** Is offered each subtree first, and answers for aggregates, window functions, subqueries and group expressions. */
  intercept?(node: Node): Scalar | undefined;
}

export interface SqlFunction {
  name: string;
  signature: string;
  help: string;
}

export const sqlFunctions: readonly SqlFunction[] = [];

const operators = new Map(
  ["=", "<>", "<", "<=", ">", ">=", "+", "-", "*"].map((name) => [
    name,
    { "=": "==", "<>": "!=" }[name] ?? name,
  ]),
);
const wordsOf = (nodes: Node[] = []) =>
  nodes.map((node) => ("String" in node ? (node.String.sval ?? "") : "*"));

/** A quoted literal or NULL comes back with the type `unknown`. Its code is right for text. */
export function translate(node: Node, scope: Scope): Scalar {
  const taken = scope.intercept?.(node);
  if (taken) return taken;
  if ("ColumnRef" in node) return scope.column(node.ColumnRef);
  if ("A_Const" in node) {
    const { ival, fval, sval, boolval } = node.A_Const;
    if (ival) return { code: String(ival.ival ?? 0), type: { name: "integer" }, isNullable: false };
    if (fval) return { code: String(fval.fval), type: { name: "numeric" }, isNullable: false };
    if (boolval)
      return { code: String(boolval.boolval ?? false), type: { name: "boolean" }, isNullable: false };
    return { code: sval ? quoteText(sval.sval ?? "") : "null", type: { name: "unknown" }, isNullable: !sval };
  }
  if ("A_Expr" in node && node.A_Expr.kind === "AEXPR_OP" && node.A_Expr.lexpr && node.A_Expr.rexpr) {
    const operator = operators.get(wordsOf(node.A_Expr.name).join("."));
    const [a, b] = [translate(node.A_Expr.lexpr, scope), translate(node.A_Expr.rexpr, scope)];
    const isNullable = a.isNullable || b.isNullable;
    const code = `(${a.code}) ${operator} (${b.code})`;
    if (operator && "+-*".includes(operator))
      return { code, type: commonType([a.type, b.type], 0), isNullable };
    if (operator) {
      const guarded = isNullable ? `(${a.code}) == null || (${b.code}) == null ? null : ${code}` : code;
      return { code: guarded, type: { name: "boolean" }, isNullable };
    }
  }
  throw new Refusal(locationOf(node), "This expression isn't supported.", "Use a column or a comparison.");
}

/** Code that is `true` exactly when SQL's condition is TRUE. Otherwise it is false or null. */
export function translateCondition(node: Node, scope: Scope): string {
  if (!("BoolExpr" in node) || node.BoolExpr.boolop !== "AND_EXPR") return translate(node, scope).code;
  return allOf((node.BoolExpr.args ?? []).map((part) => translateCondition(part, scope)));
}

/** Joins conditions with `&&`, in parentheses where they need them. */
export function allOf(conditions: string[]): string {
  return conditions.map((code) => `(${code})`).join(" && ") || "true";
}

export function locationOf(node: Node): number {
  return (Object.values(node)[0] as { location?: number }).location ?? 0;
}

export function typeOf(typeName: TypeName): SqlType {
  const name = wordsOf(typeName.names).at(-1) ?? "";
  if (/^int[248]$/.test(name)) return { name: "integer" };
  if (name === "text" || name === "varchar") return { name: "text" };
  if (name === "numeric" || name === "timestamp" || name === "date") return { name };
  if (name === "bool") return { name: "boolean" };
  throw new Refusal(typeName.location ?? 0, `The type ${name} isn't supported.`, "Use TEXT.");
}

/** As Postgres names it in a message. */
export function describeType(type: SqlType): string {
  return type.name;
}

/** Converts as Postgres does without a cast: among operands, or with "assignment" into a column of an INSERT. */
export function coerce(
  value: Scalar,
  type: SqlType,
  location: number,
  _context: "implicit" | "assignment" = "implicit",
): Scalar {
  commonType([value.type, type], location);
  return { ...value, type };
}

/** The type of a UNION's column, or of both sides of a join's key. Text if all are unknown. */
export function commonType(types: SqlType[], location: number): SqlType {
  const known = types.filter(({ name }) => name !== "unknown");
  const [first = { name: "text" }] = known;
  if (known.every(({ name }) => name === first.name)) return first;
  if (known.every(({ name }) => name === "integer" || name === "numeric")) return { name: "numeric" };
  throw new Refusal(location, "These types can't be matched.", "Cast one to the other.");
}

/** A declared column, from the code that reads its raw value. */
export function readColumn(code: string, type: SqlType, isNullable = true): Scalar {
  return { code: type.name === "timestamp" ? `parseTime(${code})` : code, type, isNullable };
}

/** The code for a value as a sink writes it: timestamps and dates as ISO text. */
export function showValue({ code, type }: Scalar): string {
  return type.name === "timestamp" ? `formatTime(${code})` : code;
}

/** A constant interval in milliseconds. Refuses all else, and months. */
export function intervalMs(node: Node): number {
  throw new Refusal(locationOf(node), "This interval isn't supported.", "Leave it out.");
}

/** A constant interval that isn't negative, as a node's option spells it: "10s". */
export function intervalDuration(node: Node): string {
  return formatDuration(intervalMs(node));
}

/** What Postgres calls a result column that has no alias; "?column?" if it has no name for it. */
export function defaultName(node: Node): string {
  if ("ColumnRef" in node) return wordsOf(node.ColumnRef.fields).at(-1) ?? "?column?";
  return ("FuncCall" in node && wordsOf(node.FuncCall.funcname).at(-1)) || "?column?";
}

export function quoteField(...path: string[]): string {
  return fieldExpression(...path);
}

export function quoteText(text: string): string {
  return JSON.stringify(text);
}
