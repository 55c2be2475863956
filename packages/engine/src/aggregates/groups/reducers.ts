import {
  type Aggregate,
  type AggregateFunction,
  isAmongNumbers,
  isNumeric,
  type Json,
} from "@casement/topology";
import type { Rank } from "../extreme-by.ts";
import { firstValues, presentValues } from "./collect.ts";
import { approximateDistinct, exactDistinct, growingDistinct } from "./distinct.ts";
import { percentile } from "./percentile.ts";
import { bestOfPresent, bestSoFar, type Picker } from "./picks.ts";
import type { Entries, Reducer } from "./reducer.ts";
import { average, count, deviation, sum, sumOrNull } from "./totals.ts";

export interface ReducerSetup {
  aggregate: Aggregate;
  /** All aggregates of its node. */
  all: readonly Aggregate[];
  entries: Entries;
  /** Whether members can be taken back. */
  removes: boolean;
}

type Factory = (setup: ReducerSetup) => Reducer;

function picking(picker: Picker): Factory {
  return ({ removes, entries }) => (removes ? bestOfPresent(picker, entries) : bestSoFar(picker));
}

function extreme(highest: boolean): Factory {
  const rankOf = (input: Json) => (isNumeric(input) || typeof input === "string" ? input : undefined);
  return (setup) => {
    const reducer = picking({ rankOf, pickedOf: (input) => input, highest })(setup);
    if (!isAmongNumbers(setup.aggregate, setup.all)) return reducer;
    const result: Reducer["result"] = (state, group) => {
      const best = reducer.result(state, group);
      return typeof best === "string" ? null : best;
    };
    return { ...reducer, result };
  };
}

const extremeBy = (highest: boolean) =>
  picking({
    rankOf: (input) => (input as Json[])[1] as Rank,
    pickedOf: (input) => (input as Json[])[0] as Json,
    highest,
  });

const firstOrLast = (isLast: boolean) =>
  picking({
    rankOf: (_, [timestamp]) => timestamp,
    pickedOf: (input) => input,
    highest: isLast,
    prefersLater: isLast,
  });

export const reducers: Record<AggregateFunction, Factory> = {
  count: () => count,
  sum: () => sum,
  sumOrNull: () => sumOrNull,
  avg: () => average,
  stddev: () => deviation,
  min: extreme(false),
  max: extreme(true),
  minBy: extremeBy(false),
  maxBy: extremeBy(true),
  first: firstOrLast(false),
  last: firstOrLast(true),
  countDistinct: ({ entries, removes }) => (removes ? exactDistinct(entries) : growingDistinct(entries)),
  approxDistinct: ({ entries, removes }) => (removes ? exactDistinct(entries) : approximateDistinct(entries)),
  percentile: ({ aggregate, entries }) => percentile(aggregate.p ?? 50, entries),
  collect: ({ aggregate: { limit, distinct }, entries, removes }) =>
    removes
      ? presentValues(limit ?? 1, distinct ?? false, entries)
      : firstValues(limit ?? 1, distinct ?? false),
};
