import type { FieldScope } from "../expressions/shapes/expression-shape.ts";
import { shapeOfText } from "../expressions/shapes/expression-shape.ts";
import type { FieldInfo } from "../expressions/shapes/shape.ts";
import { plainShape } from "../expressions/shapes/shape.ts";
import type { Expression } from "../expressions/syntax/ast.ts";
import { checkDistinct } from "../options/names.ts";
import type { Option } from "../options/option.ts";
import type { OptionValues } from "../options/values.ts";
import { phrase, rowsOf, textOf } from "../options/words.ts";
import type { Report } from "../problems/problem.ts";
import type { JsonObject } from "../values/json/json.ts";
import { limits } from "../values/limits.ts";
import type { AggregateFunction } from "./functions.ts";
import { aggregateFunctions, findAggregateFunction } from "./functions.ts";

export interface Aggregate {
  as: string;
  fn: AggregateFunction;
  /** Null only for a `count` of records. */
  of: Expression | null;
  /** It sees only the records for which this is true. */
  where: Expression | null;
  /** From 0 to 100 for `percentile`, and otherwise null. */
  p: number | null;
  /** What `minBy` and `maxBy` compare. Null compares `of`. */
  by: Expression | null;
  /** These two are null except for `collect`. */
  distinct: boolean | null;
  limit: number | null;
}

/** An aggregate with none of the options that only some functions have. */
export function plainAggregate(as: string, fn: AggregateFunction, of: Expression | null): Aggregate {
  return { as, fn, of, where: null, p: null, by: null, distinct: null, limit: null };
}

export function aggregateExpressions(aggregates: readonly Aggregate[]): (Expression | null)[] {
  return aggregates.flatMap(({ of, by, where }) => [of, by, where]);
}

const columns: Option[] = [
  {
    name: "as",
    label: "Name",
    help: "The result's field.",
    control: "text",
    required: true,
    placeholder: "total",
  },
  {
    name: "fn",
    label: "Function",
    help: "What is worked out.",
    control: "choice",
    choices: Object.entries(aggregateFunctions).map(([value, { label, help }]) => ({ value, label, help })),
    required: true,
  },
  {
    name: "of",
    label: "Value",
    help: "What is aggregated. Only count can do without.",
    control: "expression",
    placeholder: "amount",
  },
  {
    name: "p",
    label: "Percentile",
    help: "From 0 to 100.",
    control: "number",
    min: 0,
    max: 100,
    required: true,
    placeholder: "95",
    when: { fn: ["percentile"] },
  },
  {
    name: "by",
    label: "Compared by",
    help: "The number or text that picks the record. Without it, the value does.",
    control: "expression",
    placeholder: "The value",
    when: { fn: ["minBy", "maxBy"] },
  },
  {
    name: "distinct",
    label: "Each once",
    help: "Leaves out a value that is in the list already.",
    control: "boolean",
    default: false,
    when: { fn: ["collect"] },
  },
  {
    name: "limit",
    label: "At most",
    help: "The list holds only the first so many.",
    control: "number",
    integer: true,
    min: 1,
    max: limits.collectedValues,
    default: 1000,
    when: { fn: ["collect"] },
  },
  {
    name: "where",
    label: "Only where",
    help: "It sees only the records for which this is true.",
    control: "expression",
    placeholder: "Every record",
  },
];

export const aggregatesOption: Option = {
  name: "aggregates",
  label: "Aggregates",
  help: "What each window works out.",
  control: "rows",
  noun: "aggregate",
  namedAfter: ["fn", "of"],
  columns,
};

/** `reserved` are the other fields of the node's results. */
export function readAggregates(
  values: OptionValues,
  report: Report,
  reserved: readonly string[],
): Aggregate[] {
  const aggregates = values.rows("aggregates", columns).map((row, index): Aggregate => {
    const fn = row.text<AggregateFunction>("fn");
    const of = row.optional("of", row.expression);
    if (of === null && fn !== "count") {
      const remedy = 'Set "of" to a field or an expression.';
      report({
        code: "missing-option",
        field: `aggregates[${index}].of`,
        message: `${fn} needs a value.`,
        remedy,
      });
    }
    return {
      as: row.text("as"),
      fn,
      of,
      where: row.optional("where", row.expression),
      p: row.optional("p", row.number),
      by: row.optional("by", row.expression),
      distinct: row.optional("distinct", row.boolean),
      limit: row.optional("limit", row.number),
    };
  });
  const names = aggregates.map((aggregate) => aggregate.as);
  checkDistinct(names, reserved, (index) => `aggregates[${index}].as`, report);
  return aggregates;
}

/**
 * Whether a `min` or `max` takes numbers only, because its window also sums or averages the same value. A window
 * whose only price is "n/a" then has no lowest price.
 */
export function isAmongNumbers({ fn, of }: Aggregate, all: readonly Aggregate[]): boolean {
  const takes = (aggregate: AggregateFunction) => aggregateFunctions[aggregate].takes;
  return (
    takes(fn) === "ordered" &&
    all.some((other) => takes(other.fn) === "numbers" && other.of?.text.trim() === of?.text.trim())
  );
}

/** The fields that the aggregates of a config give, which may be half filled in. */
export function inferAggregates(config: JsonObject, scope: FieldScope): FieldInfo[] {
  return rowsOf(config, "aggregates").flatMap((row) => {
    const name = textOf(row, "as", "");
    const shape = findAggregateFunction(row)?.gives(shapeOfText(row.of, scope)) ?? plainShape("number");
    return name === "" ? [] : { ...shape, name };
  });
}

/** "count", "sum of qty", "p95 of latency where ok", "item with the highest price". */
export function summarizeAggregate(row: JsonObject): string {
  return summarizeFunction(row) + phrase(" where ", textOf(row, "where", ""));
}

function summarizeFunction(row: JsonObject): string {
  const fn = textOf(row, "fn");
  const of = phrase(" of ", textOf(row, "of", ""));
  if (fn === "minBy" || fn === "maxBy") {
    const [value, by] = [textOf(row, "of"), textOf(row, "by", "")];
    const end = fn === "minBy" ? "lowest" : "highest";
    return by === "" ? `${end} ${value}` : `${value} with the ${end} ${by}`;
  }
  if (fn === "percentile" && typeof row.p === "number") return `p${row.p}${of}`;
  if (fn === "collect") return `${row.distinct === true ? "distinct list" : "list"}${of}`;
  if (fn === "sumOrNull") return `sum${of}`;
  if (fn === "approxDistinct") return `approximate distinct count${of}`;
  return (fn === "countDistinct" ? "distinct count" : fn) + of;
}
