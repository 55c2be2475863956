import { quote } from "@casement/topology";
import type { FuncCall, Node } from "libpg-query";
import { Refusal } from "../model/refusal.ts";
import type { SqlType } from "../model/types.ts";
import { booleanType, columnExpr, derive, type Expr, integerType } from "../plan/expr.ts";
import type { Call } from "../plan/plan.ts";
import { requireKey, requireOrder, typed } from "../plan/relations.ts";
import { describeType, type SqlFunction, wordsOf } from "../scalars/index.ts";
import { calledName } from "../syntax/tree.ts";
import type { Expressions } from "./expressions.ts";

interface AggregateFunction {
  fn: Call["fn"];
  help: string;
  /** Undefined for a type that it doesn't take. */
  gives(type: SqlType): SqlType | undefined;
}

const isNumber = ({ name }: SqlType) => name === "integer" || name === "numeric" || name === "double";
const mean = (type: SqlType): SqlType | undefined =>
  isNumber(type) ? { name: type.name === "double" ? "double" : "numeric" } : undefined;
const ordered = (type: SqlType) => (type.name === "boolean" ? undefined : type);
const truth = (type: SqlType) => (type.name === "boolean" ? integerType : undefined);

/** As in Postgres, the sum of BIGINTs is a NUMERIC, so dividing it keeps the fraction. */
function total(type: SqlType): SqlType | undefined {
  if (type.name === "integer") return (type.bits ?? 64) < 64 ? integerType : { name: "numeric", scale: 0 };
  if (type.name === "numeric") return { name: "numeric", scale: type.scale };
  return type.name === "double" || type.name === "interval" ? type : undefined;
}

const functions = new Map<string, AggregateFunction>(
  Object.entries({
    count: {
      fn: "count",
      help: "The number of rows, or of values that aren't null.",
      gives: () => integerType,
    },
    sum: { fn: "sum", help: "The exact total.", gives: total },
    avg: { fn: "avg", help: "The mean, to about 16 digits.", gives: mean },
    min: { fn: "min", help: "The lowest number, text or time.", gives: ordered },
    max: { fn: "max", help: "The highest number, text or time.", gives: ordered },
    stddev: { fn: "stddev", help: "The sample standard deviation.", gives: mean },
    stddev_samp: { fn: "stddev", help: "The sample standard deviation.", gives: mean },
    bool_and: { fn: "min", help: "Whether all values are true.", gives: truth },
    every: { fn: "min", help: "Whether all values are true.", gives: truth },
    bool_or: { fn: "max", help: "Whether any value is true.", gives: truth },
    approx_count_distinct: {
      fn: "approxDistinct",
      help: "The number of different values within 2%, in a fixed size.",
      gives: () => integerType,
    },
  } satisfies Record<string, AggregateFunction>),
);

const lacking: [RegExp, string][] = [
  [/^(array_agg|string_agg|jsonb?_agg|listagg|collect(_list|_set)?)$/, "Draw an aggregate with collect."],
  [/^(percentile_cont|percentile_disc|median)$/, "Draw an aggregate with percentile, which is within 1%."],
  [/^(variance|var_samp|var_pop|stddev_pop)$/, "Work it out from stddev and count."],
  [/^(latest|earliest)_by_offset$/, "Use SELECT DISTINCT ON (key) … ORDER BY key, time."],
];

export const aggregateFunctions: SqlFunction[] = [...functions].map(([name, { help }]) => ({
  name,
  signature: `${name}(value)`,
  group: "Aggregates",
  help,
}));

export function isAggregate(node: Node): node is { FuncCall: FuncCall } {
  if (!("FuncCall" in node) || node.FuncCall.over) return false;
  const name = calledName(node) ?? "";
  return functions.has(name) || lacking.some(([pattern]) => pattern.test(name));
}

/** The call for the plan, and the expression that reads its result. */
export function bindAggregate(written: FuncCall, expressions: Expressions): { call: Call; result: Expr } {
  const { location = 0, args = [], agg_star: isStar, agg_distinct: isDistinct, agg_filter: filter } = written;
  const name = wordsOf(written.funcname).at(-1) ?? "";
  const known = functions.get(name);
  if (!known) {
    const remedy = lacking.find(([pattern]) => pattern.test(name))?.[1] ?? "Use count, sum, avg, min or max.";
    throw new Refusal(location, `${quote(name)} isn't supported as an aggregate.`, remedy);
  }
  const [argument, another] = args;
  if (another || (isStar ? name !== "count" : !argument) || written.agg_order)
    throw new Refusal(location, `${name} takes one value, and no order.`, `Write ${name}(value).`);
  if (isDistinct && ["sum", "avg", "stddev"].includes(known.fn)) {
    const remedy = `Put SELECT DISTINCT in a subquery, and take the ${name} of that.`;
    throw new Refusal(location, `${name}(DISTINCT …) isn't supported.`, remedy);
  }
  const value = argument && typed(expressions.value(argument));
  const type = value ? known.gives(value.type) : integerType;
  if (!type) {
    const cause = `${name} doesn't take ${describeType(value?.type ?? integerType)}.`;
    throw new Refusal(location, cause, "Cast the value to a number.");
  }
  const fn = isDistinct && known.fn === "count" ? "countDistinct" : known.fn;
  if (value && (fn === "min" || fn === "max")) requireOrder(value);
  if (value && fn === "countDistinct") requireKey(value);
  const column = { name, type };
  const call: Call = { column, fn, of: value, where: filter && expressions.condition(filter), location };
  const result = columnExpr(column, location);
  if (known.gives !== truth || !value) return { call, result };
  return {
    call: { ...call, of: asNumber(value) },
    result: derive(booleanType, location, [result], ([{ code, isNullable }]) => ({
      code: `boolean(${code})`,
      isNullable,
    })),
  };
}

/** False and true as 0 and 1, which have an order. */
export function asNumber(value: Expr): Expr {
  return derive(integerType, value.location, [value], ([{ code, isNullable }]) => ({
    code: `number(${code})`,
    isNullable,
  }));
}
