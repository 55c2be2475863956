import {
  DOUBLE_DIGITS,
  divide,
  type Exact,
  isNumeric,
  type Numeric,
  shortSum,
  toExact,
  toResult,
} from "@casement/topology";
import { standardDeviation } from "../deviation.ts";
import type { Reducer } from "./reducer.ts";

/** An exact total: a number while it is short, and otherwise all its digits. So a term taken back leaves no trace. */
type Total = number | string;

function plus(total: Total, term: Numeric, sign: 1 | -1): Total {
  const short =
    typeof total === "number" && typeof term === "number" ? shortSum(total, sign * term) : Number.NaN;
  return Number.isNaN(short) ? plusExact(total, toExact(term), sign) : short;
}

function plusExact(total: Total, term: Exact, sign: 1 | -1): Total {
  const sum = sign > 0 ? toExact(total).plus(term) : toExact(total).minus(term);
  const isShort = sum.precision() <= DOUBLE_DIGITS && Math.abs(sum.e) < DOUBLE_DIGITS;
  return isShort ? sum.toNumber() : sum.toString();
}

const resultOf = (total: Total) => (typeof total === "number" ? total : toResult(toExact(total)));

/** For the functions that only add up numbers, where taking one back is adding it with the other sign. */
function summing<State extends Total | Total[]>(
  blank: () => State,
  apply: (state: State, number: Numeric, sign: 1 | -1) => State,
  result: Reducer<State>["result"],
): Reducer<State> {
  return {
    isUnordered: true,
    blank,
    add: (state, input) => (isNumeric(input) ? apply(state, input, 1) : state),
    remove: (state, input) => (isNumeric(input) ? apply(state, input, -1) : state),
    result,
  };
}

export const count: Reducer<number> = {
  isUnordered: true,
  blank: () => 0,
  add: (state) => state + 1,
  remove: (state) => state - 1,
  result: (state) => state,
};

export const sum = summing<Total>(() => 0, plus, resultOf);

/** A total with the number of its terms. Without any, the result is null. */
const counted = (finish: (total: Numeric, terms: number) => Numeric | null) =>
  summing<[number, Total]>(
    () => [0, 0],
    ([terms, total], number, sign) => [terms + sign, plus(total, number, sign)],
    ([terms, total]) => {
      const exact = resultOf(total);
      return exact === null || terms === 0 ? null : finish(exact, terms);
    },
  );

export const sumOrNull = counted((total) => total);

export const average = counted(divide);

export const deviation = summing<[number, Total, Total]>(
  () => [0, 0, 0],
  ([terms, total, squares], number, sign) => {
    const exact = toExact(number);
    return [terms + sign, plus(total, number, sign), plusExact(squares, exact.times(exact), sign)];
  },
  ([terms, total, squares]) => standardDeviation(terms, toExact(total), toExact(squares)),
);
