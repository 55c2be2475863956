import type { A_Expr, Node } from "libpg-query";
import type { Scalar } from "../model/types.ts";
import { refuse } from "./code/refuse.ts";
import { builtInName, itemsOf } from "./code/tree.ts";
import { conjunction, disjunction, negation } from "./code/truth.ts";
import { constant, textIn, writtenText } from "./code/values.ts";
import { joinText } from "./functions/text.ts";
import { arithmeticOperators, calculate, prefix } from "./operators/arithmetic.ts";
import { arrayOperators } from "./operators/arrays.ts";
import {
  between,
  compare,
  compareWithItems,
  isAmong,
  isComparison,
  isNotDistinct,
  refuseOperands,
} from "./operators/comparison.ts";
import { nullIf } from "./operators/conditional.ts";
import { jsonOperators } from "./operators/json.ts";
import { like } from "./patterns/like.ts";
import { matchesRegex } from "./patterns/regex.ts";
import { widen } from "./types/casts.ts";
import { describeType, types } from "./types/names.ts";
import { withoutMonths } from "./types/time-literals.ts";

/** Translates an operand, which may be an interval with months. */
export type Operand = (node: Node | undefined) => Scalar;

const negatedIf = (isNegated: boolean, value: Scalar) => (isNegated ? negation(value) : value);
const isText = ({ type }: Scalar) => type.name === "text" || type.name === "unknown";

export function translateOperator(
  { kind = "AEXPR_OP", name, lexpr, rexpr }: A_Expr,
  operand: Operand,
): Scalar {
  const operator = builtInName(name);
  const value: Operand = (node) => withoutMonths(operand(node));
  const equality = (left = lexpr, right = rexpr, test = (a: Scalar, b: Scalar) => compare("=", a, b)) =>
    conjunction(pairsOf(left, right).map(([a, b]) => test(value(a), value(b))));
  switch (kind) {
    case "AEXPR_DISTINCT":
    case "AEXPR_NOT_DISTINCT":
      return negatedIf(kind === "AEXPR_DISTINCT", equality(lexpr, rexpr, isNotDistinct));
    case "AEXPR_NULLIF":
      return nullIf(value(lexpr), value(rexpr));
    case "AEXPR_IN": {
      const items = itemsOf(rexpr);
      const found = isRow(lexpr)
        ? disjunction(items.map((row) => equality(lexpr, row)))
        : isAmong(value(lexpr), items.map(value));
      return negatedIf(operator === "<>", found);
    }
    case "AEXPR_BETWEEN":
    case "AEXPR_NOT_BETWEEN":
    case "AEXPR_BETWEEN_SYM":
    case "AEXPR_NOT_BETWEEN_SYM": {
      const [low, high] = itemsOf(rexpr);
      return negatedIf(
        kind.includes("NOT"),
        between(value(lexpr), value(low), value(high), kind.endsWith("SYM")),
      );
    }
    case "AEXPR_OP_ANY":
    case "AEXPR_OP_ALL":
      if (!isComparison(operator))
        refuse("ANY and ALL work only with comparisons.", "Join the conditions with OR or AND.");
      return compareWithItems(operator, kind === "AEXPR_OP_ANY" ? "any" : "all", value(lexpr), value(rexpr));
    case "AEXPR_SIMILAR":
      refuse("SIMILAR TO isn't supported.", "Use LIKE, or a regular expression with ~.");
  }
  if (!lexpr) return prefix(operator, operand(rexpr));
  if (arithmeticOperators.has(operator)) return calculate(operator, operand(lexpr), operand(rexpr));
  if (isRow(lexpr) && (operator === "=" || operator === "<>"))
    return negatedIf(operator === "<>", equality());
  const isEscaped = rexpr && "FuncCall" in rexpr && builtInName(rexpr.FuncCall.funcname) === "like_escape";
  const [right, escapeMark] = isEscaped ? (rexpr.FuncCall.args ?? []) : [rexpr];
  if (/^!?~~?\*?$/.test(operator))
    return matching(operator, value(lexpr), value(right), escapeMark && value(escapeMark));
  return applyOperator(operator, value(lexpr), value(rexpr));
}

function isRow(node: Node | undefined): node is Extract<Node, { RowExpr: unknown }> {
  return node !== undefined && "RowExpr" in node;
}

/** The fields of two rows side by side, or else the two values. */
function pairsOf(left: Node | undefined, right: Node | undefined): (Node | undefined)[][] {
  if (!isRow(left) || !isRow(right)) return [[left, right]];
  const [a = [], b = []] = [left.RowExpr.args, right.RowExpr.args];
  if (a.length !== b.length)
    refuse("The two rows have different lengths.", "Give both the same number of values.");
  return a.map((field, index) => [field, b[index]]);
}

/** LIKE, which the parser spells `~~`, and regular expressions. */
function matching(operator: string, left: Scalar, pattern: Scalar, escapeMark: Scalar | undefined): Scalar {
  const text = widen(left, types.text);
  const ignoreCase = operator.endsWith("*");
  if (widen(pattern, types.text).code === "null") return constant("null", types.boolean);
  if (!operator.includes("~~"))
    return negatedIf(operator.startsWith("!"), matchesRegex(text, pattern, ignoreCase ? "i" : ""));
  const written =
    textIn(pattern) ??
    refuse(
      "The pattern of LIKE must be written out.",
      "Use strpos(text, part) > 0 or starts_with(text, start).",
    );
  const mark = escapeMark ? writtenText(escapeMark, "escape character") : "\\";
  return negatedIf(operator.startsWith("!"), like(text, written, mark, ignoreCase));
}

function applyOperator(operator: string, left: Scalar, right: Scalar): Scalar {
  if (isComparison(operator)) return compare(operator, left, right);
  const has = (name: string) => left.type.name === name || right.type.name === name;
  if (operator === "||") {
    if (has("array") || has("json"))
      refuse("|| joins only text.", "Take text from JSON with ->>, or from an array with array_to_string.");
    return isText(left) || isText(right) ? joinText(left, right) : refuseOperands(operator, left, right);
  }
  const apply = has("array")
    ? arrayOperators.get(operator)
    : left.type.name === "json"
      ? jsonOperators.get(operator)
      : undefined;
  if (apply) return apply(left, right);
  return refuse(
    `The operator ${describeType(left.type)} ${operator} ${describeType(right.type)} isn't supported.`,
    jsonOperators.has(operator) && isText(left)
      ? "Declare the column as JSONB, or cast it with ::jsonb."
      : "docs/sql-functions.md lists the operators.",
  );
}
