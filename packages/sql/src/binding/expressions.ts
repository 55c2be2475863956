import type { A_Expr, Node } from "libpg-query";
import { sqlLimits } from "../model/limits.ts";
import { Refusal } from "../model/refusal.ts";
import {
  booleanType,
  converted,
  derive,
  type Expr,
  numberExpr,
  type Read,
  readByName,
} from "../plan/expr.ts";
import { commonType, describeType, intervalMs, translate, wordsOf } from "../scalars/index.ts";
import { operation, startOf, wholeNumberOf } from "../syntax/tree.ts";

/** Answers for columns, and for whatever else isn't worked out from one row alone. */
export type Resolve = (node: Node) => Expr | undefined;

const comparisons = new Set(["=", "<", "<=", ">", ">="]);

/** Turns the expressions of one clause into `Expr`s. It asks once about each part, as an answer may add to the plan. */
export class Expressions {
  readonly #resolve: Resolve;
  readonly #answers = new Map<unknown, Expr | undefined>();

  constructor(resolve: Resolve) {
    this.#resolve = resolve;
  }

  value(node: Node): Expr {
    const location = startOf(node);
    const whole = this.#answer(node);
    if (whole) return { ...whole, location };
    const parts: Expr[] = [];
    let size = 0;
    const write = (read: Read, isFirst = false) => {
      const intercept = (part: Node) => {
        const answer = this.#answer(part);
        if (isFirst) size += answer?.size ?? 1;
        if (isFirst && answer) parts.push(answer);
        return answer?.write(read);
      };
      const column = (ColumnRef: object) => intercept({ ColumnRef }) ?? unresolved(location);
      return translate(node, { intercept, column });
    };
    const { type } = write(readByName, true);
    if (size > sqlLimits.expressionParts) {
      const cause = `The expression has more parts than the limit of ${sqlLimits.expressionParts}.`;
      throw new Refusal(location, cause, "Work parts of it out in a view, and keep long lists in a file.");
    }
    const number = wholeNumberOf(node);
    return {
      type,
      location,
      size,
      uses: new Set(parts.flatMap(({ uses }) => [...uses])),
      write: (read) => write(read),
      offset: number === undefined ? undefined : numberExpr(number, location).offset,
      ...(type.name === "timestamp" && "A_Expr" in node && { offset: this.#shiftOf(node.A_Expr) }),
    };
  }

  condition(node: Node): Expr {
    const value = this.value(node);
    if (value.type.name !== "boolean" && value.type.name !== "unknown") {
      const cause = `A condition must be true or false, and this is ${describeType(value.type)}.`;
      throw new Refusal(value.location, cause, "Compare it with something.");
    }
    const expr = value.type.name === "boolean" ? value : converted(value, booleanType);
    if (!("A_Expr" in node)) return expr;
    const { kind, name, lexpr, rexpr } = node.A_Expr;
    const operator = kind === "AEXPR_NOT_DISTINCT" ? "same" : wordsOf(name).join(".");
    const isComparison = operator === "same" || (kind === "AEXPR_OP" && comparisons.has(operator));
    if (!isComparison || !lexpr || !rexpr || "RowExpr" in lexpr || "RowExpr" in rexpr) return expr;
    return withComparison(expr, operator, this.value(lexpr), this.value(rexpr));
  }

  #answer(node: Node): Expr | undefined {
    const [part] = Object.values(node);
    if (!this.#answers.has(part)) this.#answers.set(part, this.#resolve(node));
    return this.#answers.get(part);
  }

  /** For a time plus or minus a constant interval. */
  #shiftOf({ name, lexpr, rexpr }: A_Expr): Expr["offset"] {
    const sign = { "+": 1, "-": -1 }[wordsOf(name).join(".")];
    const [time, interval] = sign === 1 && lexpr && "TypeCast" in lexpr ? [rexpr, lexpr] : [lexpr, rexpr];
    if (!sign || !time || !interval) return undefined;
    const ms = constantMs(interval);
    const offset = ms === undefined ? undefined : this.value(time).offset;
    return offset?.from ? { from: offset.from, by: offset.by + sign * (ms ?? 0) } : undefined;
  }
}

function constantMs(interval: Node): number | undefined {
  try {
    return intervalMs(interval);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

function unresolved(location: number): never {
  throw new Refusal(location, "A column can't be used here.", "Use a constant.");
}

function withComparison(expr: Expr, operator: string, left: Expr, right: Expr): Expr {
  if ([left, right].some(({ type }) => type.name === "json" || type.name === "interval")) return expr;
  const isLiteral = [left, right].some(({ type }) => type.name === "unknown");
  if (isLiteral || left.type.name === right.type.name)
    return { ...expr, comparison: { operator, left, right } };
  const type = commonType([left.type, right.type], expr.location);
  return { ...expr, comparison: { operator, left: converted(left, type), right: converted(right, type) } };
}

/** Binds a tree that is built around expressions which are bound already. */
function around(parts: Expr[], build: (holes: Node[]) => Node): [Expressions, Node] {
  const holes = parts.map(({ location }, number): Node => ({ ParamRef: { number, location } }));
  const resolve: Resolve = (node) => ("ParamRef" in node ? parts[node.ParamRef.number ?? 0] : undefined);
  return [new Expressions(resolve), build(holes)];
}

export function compare(operator: string, left: Expr, right: Expr): Expr {
  const [expressions, node] = around([left, right], ([a, b]) => operation(operator, a, b, left.location));
  return expressions.condition(node);
}

export function coalesce(first: Expr, second: Expr): Expr {
  const { location } = first;
  const [expressions, node] = around([first, second], (args) => ({ CoalesceExpr: { args, location } }));
  return expressions.value(node);
}

/** `value` where the condition is TRUE, and elsewhere `otherwise` or null. */
export function when(condition: Expr, value: Expr, otherwise?: Expr): Expr {
  const { location } = value;
  const [expressions, node] = around([condition, value, otherwise ?? value], ([expr, result, last]) => ({
    CaseExpr: { args: [{ CaseWhen: { expr, result } }], defresult: otherwise && last, location },
  }));
  return expressions.value(node);
}

/** SQL's AND of one or more conditions. */
export function all(conditions: Expr[]): Expr {
  const location = conditions[0]?.location;
  const [expressions, node] = around(conditions, (args) =>
    args.length === 1 && args[0] ? args[0] : { BoolExpr: { boolop: "AND_EXPR", args, location } },
  );
  return expressions.value(node);
}

export function truthTest(
  condition: Expr,
  booltesttype: "IS_NOT_FALSE" | "IS_NOT_TRUE" | "IS_UNKNOWN",
): Expr {
  const { location } = condition;
  const [expressions, node] = around([condition], ([arg]) => ({
    BooleanTest: { arg, booltesttype, location },
  }));
  return expressions.value(node);
}

export function constant(value: boolean | null, location: number): Expr {
  return derive(booleanType, location, [], () => ({ code: String(value), isNullable: value === null }));
}
