import type { Shape } from "../expressions/shapes/shape.ts";
import { plainShape } from "../expressions/shapes/shape.ts";
import { textOf } from "../options/words.ts";
import type { JsonObject } from "../values/json/json.ts";

export interface AggregateDefinition {
  label: string;
  help: string;
  /** The values that it doesn't skip. "ordered" is numbers, or else text. */
  takes: "numbers" | "ordered" | "anything";
  /** The shape of its result, from that of its value. */
  gives(of: Shape): Shape;
  /** Whether seeing a record twice changes the result. */
  countsRepeats: boolean;
  /** Whether it gives a record's value as it is, which may well say whose result this is. */
  picksValue: boolean;
  /** Whether the order in which records arrive can change the result, as by settling a tie. */
  dependsOnOrder: boolean;
}

const alwaysNumber = () => plainShape("number", false);
const numberOrNull = () => plainShape("number");
const orNull = (of: Shape): Shape => ({ ...of, nullable: true });
const extreme = ({ type }: Shape) => plainShape(type === "text" || type === "any" ? type : "number");

export const aggregateFunctions = {
  count: {
    label: "Count",
    help: "The number of records; with a value, those where it isn't null.",
    takes: "anything",
    gives: alwaysNumber,
    countsRepeats: true,
    picksValue: false,
    dependsOnOrder: false,
  },
  sum: {
    label: "Sum",
    help: "The exact total of the numbers.",
    takes: "numbers",
    gives: alwaysNumber,
    countsRepeats: true,
    picksValue: false,
    dependsOnOrder: false,
  },
  sumOrNull: {
    label: "Sum, or null",
    help: "As sum, but null instead of 0 where there are no numbers, as in SQL.",
    takes: "numbers",
    gives: numberOrNull,
    countsRepeats: true,
    picksValue: false,
    dependsOnOrder: false,
  },
  avg: {
    label: "Average",
    help: "The mean of the numbers.",
    takes: "numbers",
    gives: numberOrNull,
    countsRepeats: true,
    picksValue: false,
    dependsOnOrder: false,
  },
  min: {
    label: "Minimum",
    help: "The lowest number; with only text, the first in its order.",
    takes: "ordered",
    gives: extreme,
    countsRepeats: false,
    picksValue: false,
    dependsOnOrder: false,
  },
  max: {
    label: "Maximum",
    help: "The highest number; with only text, the last in its order.",
    takes: "ordered",
    gives: extreme,
    countsRepeats: false,
    picksValue: false,
    dependsOnOrder: false,
  },
  countDistinct: {
    label: "Distinct count",
    help: "The number of different values other than null.",
    takes: "anything",
    gives: alwaysNumber,
    countsRepeats: false,
    picksValue: false,
    dependsOnOrder: false,
  },
  first: {
    label: "First",
    help: "The non-null value with the lowest timestamp.",
    takes: "anything",
    gives: (of) => of,
    countsRepeats: false,
    picksValue: true,
    dependsOnOrder: true,
  },
  last: {
    label: "Last",
    help: "The non-null value with the highest timestamp.",
    takes: "anything",
    gives: (of) => of,
    countsRepeats: false,
    picksValue: true,
    dependsOnOrder: true,
  },
  percentile: {
    label: "Percentile",
    help: "A percentile of the numbers, within 1% of the true value.",
    takes: "numbers",
    gives: numberOrNull,
    countsRepeats: true,
    picksValue: false,
    dependsOnOrder: false,
  },
  minBy: {
    label: "Value at the lowest",
    help: "The value of the record with the lowest by. On a tie, the first.",
    takes: "anything",
    gives: orNull,
    countsRepeats: false,
    picksValue: true,
    dependsOnOrder: true,
  },
  maxBy: {
    label: "Value at the highest",
    help: "The value of the record with the highest by. On a tie, the first.",
    takes: "anything",
    gives: orNull,
    countsRepeats: false,
    picksValue: true,
    dependsOnOrder: true,
  },
  collect: {
    label: "List",
    help: "The non-null values as a list, by timestamp and then arrival.",
    takes: "anything",
    gives: (of) => ({ ...plainShape("list", false), items: { ...of, nullable: false } }),
    countsRepeats: true,
    picksValue: true,
    dependsOnOrder: true,
  },
  stddev: {
    label: "Standard deviation",
    help: "The sample standard deviation of the numbers; null for only one.",
    takes: "numbers",
    gives: numberOrNull,
    countsRepeats: true,
    picksValue: false,
    dependsOnOrder: false,
  },
  approxDistinct: {
    label: "Approximate distinct count",
    help: "The distinct count within 2%, in at most 64 kB however many values there are.",
    takes: "anything",
    gives: alwaysNumber,
    countsRepeats: false,
    picksValue: false,
    dependsOnOrder: false,
  },
} satisfies Record<string, AggregateDefinition>;

export type AggregateFunction = keyof typeof aggregateFunctions;

/** The function that a row of `aggregates` names, which may be half filled in. */
export function findAggregateFunction(row: JsonObject): AggregateDefinition | undefined {
  const fn = textOf(row, "fn");
  return Object.hasOwn(aggregateFunctions, fn) ? aggregateFunctions[fn as AggregateFunction] : undefined;
}
