import { type AggregateFunction, isAmongNumbers } from "@casement/topology";
import type { AggregateDefinition } from "./accumulator.ts";
import { ApproxDistinct } from "./approx-distinct.ts";
import { Collect } from "./collect.ts";
import { Deviation } from "./deviation.ts";
import { Distinct } from "./distinct.ts";
import { ExtremeBy } from "./extreme-by.ts";
import { FirstOrLast } from "./first-last.ts";
import { Count, Extreme } from "./numbers.ts";
import { Percentile } from "./percentile.ts";
import { Average, Sum, SumOrNull } from "./sums.ts";

const extreme = (highest: boolean): AggregateDefinition => ({
  blank: [highest ? -Infinity : Infinity],
  create: (table, column, aggregate, all) =>
    new Extreme(table, column, highest, isAmongNumbers(aggregate, all)),
});

export const aggregateDefinitions: Record<AggregateFunction, AggregateDefinition> = {
  count: { blank: [0], create: (table, column) => new Count(table, column) },
  sum: { blank: [0], create: (table, column) => new Sum(table, column) },
  sumOrNull: { blank: [0, 0], create: (table, column) => new SumOrNull(table, column) },
  avg: { blank: [0, 0], create: (table, column) => new Average(table, column) },
  min: extreme(false),
  max: extreme(true),
  first: { blank: [Infinity], create: (table, column) => new FirstOrLast(table, column, false) },
  last: { blank: [-Infinity], create: (table, column) => new FirstOrLast(table, column, true) },
  countDistinct: { blank: [], create: () => new Distinct() },
  percentile: {
    blank: [],
    create: (_table, _column, { p }) => new Percentile(p ?? 50),
  },
  minBy: { blank: [Infinity], create: (table, column) => new ExtremeBy(table, column, false) },
  maxBy: { blank: [Infinity], create: (table, column) => new ExtremeBy(table, column, true) },
  collect: {
    blank: [],
    create: (_table, _column, { limit, distinct }) => new Collect(limit ?? 1, distinct ?? false),
  },
  stddev: { blank: [0, 0, 0], create: (table, column) => new Deviation(table, column) },
  approxDistinct: { blank: [], create: () => new ApproxDistinct() },
};
