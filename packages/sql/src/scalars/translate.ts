import type {
  A_Indirection,
  BooleanTest,
  CaseExpr,
  ColumnRef,
  FuncCall,
  Node,
  NullTest,
  TypeCast,
} from "libpg-query";
import type { Scalar } from "../model/types.ts";
import { locating, refuse } from "./code/refuse.ts";
import { infix } from "./code/syntax.ts";
import { builtInName, locationOf } from "./code/tree.ts";
import { certain, conjunction, disjunction, is, negation, whenTrue } from "./code/truth.ts";
import { constant, numberIn, textIn } from "./code/values.ts";
import { callFunction, formsOf, refuseUnrepeatable } from "./functions/index.ts";
import { arrayOf, subarray, subscript } from "./operators/arrays.ts";
import { coalesce, extreme, firstCase } from "./operators/conditional.ts";
import { followPath } from "./operators/json.ts";
import { type Operand, translateOperator } from "./translate-operator.ts";
import { cast, widen } from "./types/casts.ts";
import { literalOf } from "./types/literals.ts";
import { modifiersOf, typeOf, types } from "./types/names.ts";
import { intervalLiteral, withoutMonths } from "./types/time-literals.ts";

export interface Scope {
  /** Throws a `Refusal` for a name that is unknown or ambiguous. The code may be any expression. */
  column(ref: ColumnRef): Scalar;
  /** Is offered each subtree first, and answers for aggregates, window functions, subqueries and group expressions. */
  intercept?(node: Node): Scalar | undefined;
}

/** A quoted literal or NULL comes back with the type `unknown`. Its code is right for text. */
export function translate(node: Node, scope: Scope): Scalar {
  const operand: Operand = (part) => {
    if (!part) throw new Error("The parser left an operand out.");
    return scope.intercept?.(part) ?? locating(locationOf(part), () => translateNode(part, scope, operand));
  };
  return locating(locationOf(node), () => withoutMonths(operand(node)));
}

/** Code that is `true` exactly when SQL's condition is TRUE. Otherwise it is false or null. */
export function translateCondition(node: Node, scope: Scope): string {
  return locating(locationOf(node), () => whenTrue(widen(translate(node, scope), types.boolean)));
}

function translateNode(node: Node, scope: Scope, operand: Operand): Scalar {
  const value: Operand = (part) => withoutMonths(operand(part));
  const values = (parts: Node[] = []) => parts.map(value);
  if ("ColumnRef" in node) return scope.column(node.ColumnRef);
  if ("A_Const" in node) return literalOf(node.A_Const);
  if ("A_Expr" in node) return translateOperator(node.A_Expr, operand);
  if ("TypeCast" in node) return translateCast(node.TypeCast, operand);
  if ("FuncCall" in node) return callFunction(plainName(node.FuncCall), values(node.FuncCall.args));
  if ("NullTest" in node) return nullTest(node.NullTest, value);
  if ("BooleanTest" in node) return booleanTest(node.BooleanTest, value);
  if ("CaseExpr" in node) return translateCase(node.CaseExpr, value);
  if ("CoalesceExpr" in node) return coalesce(values(node.CoalesceExpr.args));
  if ("MinMaxExpr" in node)
    return extreme(node.MinMaxExpr.op === "IS_LEAST" ? "min" : "max", values(node.MinMaxExpr.args));
  if ("A_Indirection" in node) return subscripts(node.A_Indirection, value);
  if ("A_ArrayExpr" in node) {
    const items = values(node.A_ArrayExpr.elements);
    return items.length > 0
      ? arrayOf(items)
      : refuse("An empty array needs a type.", "Write ARRAY[]::text[].");
  }
  if ("BoolExpr" in node) {
    const { boolop, args = [] } = node.BoolExpr;
    const parts = args.map((part) => locating(locationOf(part), () => widen(value(part), types.boolean)));
    if (boolop === "OR_EXPR") return disjunction(parts);
    return boolop === "NOT_EXPR" ? negation(conjunction(parts)) : conjunction(parts);
  }
  if ("SQLValueFunction" in node)
    refuseUnrepeatable(String(node.SQLValueFunction.op).replace(/^SVFOP_|_N$/g, ""));
  const [cause, remedy] = unsupported[Object.keys(node)[0] ?? ""] ?? [
    "This kind of expression isn't supported.",
    "docs/sql-functions.md lists those that are.",
  ];
  return refuse(cause, remedy);
}

const unsupported: Record<string, [cause: string, remedy: string]> = {
  SubLink: ["A subquery can't stand here.", "Make it a view, and join with that."],
  RowExpr: [
    "A row of values can only be compared with =, <>, IN or IS DISTINCT FROM.",
    "Use its values one by one.",
  ],
  CollateClause: ["COLLATE isn't supported.", "Leave it out. Text is ordered by its characters' codes."],
  ParamRef: ["Placeholders such as $1 aren't supported.", "Write the value out."],
  NamedArgExpr: ["Arguments can't be given by name.", "Give them in their order."],
  JsonFuncExpr: ["JSON paths aren't supported.", "Write json -> 'a' ->> 'b'."],
};

function plainName(call: FuncCall): string {
  const name = builtInName(call.funcname);
  formsOf(name);
  if (
    call.over ||
    call.agg_star ||
    call.agg_distinct ||
    call.agg_filter ||
    call.agg_order ||
    call.func_variadic
  )
    refuse(
      `${name} is no aggregate, and takes only plain arguments.`,
      "Leave out OVER, FILTER, DISTINCT, ORDER BY, VARIADIC and *.",
    );
  return name;
}

function translateCast({ arg, typeName = {} }: TypeCast, operand: Operand): Scalar {
  const type = typeOf(typeName);
  if (builtInName(typeName.names) === "float4")
    refuse("A cast to real, which rounds to 6 digits, isn't supported.", "Cast to double precision.");
  if (arg && "A_ArrayExpr" in arg && type.name === "array") {
    const items = (arg.A_ArrayExpr.elements ?? []).map((item) => withoutMonths(cast(operand(item), type.of)));
    return items.length > 0 ? arrayOf(items) : constant("[]", type);
  }
  const value = operand(arg);
  const [fields, digits] = type.name === "interval" ? modifiersOf(typeName) : [];
  if (fields === undefined) return cast(type.name === "interval" ? value : withoutMonths(value), type);
  const text = digits === undefined ? textIn(value) : undefined;
  return intervalLiteral(
    text ??
      refuse("Such an interval isn't supported.", "Write INTERVAL '10' SECOND, or n * INTERVAL '1 second'."),
    fields,
  );
}

function nullTest({ arg, nulltesttype }: NullTest, value: Operand): Scalar {
  const { code, type } = value(arg);
  if (type.name === "json" && arg && ("A_Expr" in arg || "A_Indirection" in arg))
    refuse(
      "A part of JSON that is null can't be told from one that is missing.",
      "Use ->> to find both, or ? to ask for a key.",
    );
  const isNull = certain(infix(code, "==", "null"), infix(code, "!=", "null"));
  return nulltesttype === "IS_NOT_NULL" ? negation(isNull) : isNull;
}

function booleanTest({ arg, booltesttype = "IS_TRUE" }: BooleanTest, value: Operand): Scalar {
  const truth = widen(value(arg), types.boolean);
  const test = certain(
    booltesttype.endsWith("UNKNOWN")
      ? infix(truth.code, "==", "null")
      : is(booltesttype.endsWith("TRUE"), truth),
  );
  return booltesttype.includes("NOT") ? negation(test) : test;
}

function translateCase({ arg, args = [], defresult }: CaseExpr, value: Operand): Scalar {
  const branches = args.flatMap((branch) => ("CaseWhen" in branch ? branch.CaseWhen : []));
  return firstCase(
    arg && value(arg),
    branches.map(({ expr }) => value(expr)),
    [
      ...branches.map(({ result }) => value(result)),
      defresult ? value(defresult) : constant("null", types.unknown),
    ],
  );
}

function subscripts({ arg, indirection = [] }: A_Indirection, value: Operand): Scalar {
  const steps = indirection.map((step) =>
    "A_Indices" in step
      ? step.A_Indices
      : refuse(
          "A value has no fields to name after a dot.",
          "Declare the column as JSONB, and write x ->> 'name'.",
        ),
  );
  const whole = value(arg);
  if (whole.type.name === "json" && steps.every((step) => !step.is_slice)) {
    const path = steps.map(({ uidx }) => value(uidx)).map((key) => textIn(key) ?? numberIn(key)?.toString());
    return followPath(
      whole,
      path.map((key) => key ?? refuse("A subscript of JSON must be written out.", "Use -> instead.")),
    );
  }
  const [{ is_slice: isSlice, lidx, uidx } = {}, ...further] = steps;
  if (further.length > 0) refuse("An array has only one dimension.", "Use one subscript.");
  if (isSlice) return subarray(whole, lidx ? value(lidx) : constant(1, types.integer), uidx && value(uidx));
  return subscript(whole, value(uidx));
}
