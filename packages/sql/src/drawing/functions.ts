import { aggregateFunctions } from "../binding/aggregates.ts";
import { type SqlFunction, sqlFunctions as scalarFunctions } from "../scalars/index.ts";

const others = [
  ["tumble(table, time, size)", "In FROM: each row with the window_start and window_end of its window."],
  [
    "hop(table, time, slide, size)",
    "In FROM: each row once for each of the overlapping windows that it is in.",
  ],
  [
    "session(table, time, gap)",
    "In FROM: rows of a group that follow each other within the gap share a window.",
  ],
  ["unnest(array)", "A row for each item."],
  ["row_number()", "With OVER: the row's place, from 1. Filter it for a top-N."],
  ["rank()", "As row_number, but equal rows share a place."],
  ["lag(value, rows?, default?)", "With OVER: the value of an earlier row."],
  ["first_value(value)", "With OVER: the value of the frame's first row."],
  ["last_value(value)", "With OVER: the value of the frame's last row."],
] as const;

/** All that an editor can offer. */
export const sqlFunctions: readonly SqlFunction[] = [
  ...aggregateFunctions,
  ...others.map(([signature, help]) => ({
    name: signature.slice(0, signature.indexOf("(")),
    signature,
    help,
    group: "Windows and rows",
  })),
  ...scalarFunctions,
];
