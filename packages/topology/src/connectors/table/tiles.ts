import { pathOf } from "../../expressions/syntax/ast.ts";
import { choices } from "../../options/config.ts";
import type { Option } from "../../options/option.ts";
import type { OptionValues } from "../../options/values.ts";
import type { Report } from "../../problems/problem.ts";

export const tileKinds = ["figure", "line", "bars", "ranking", "table"] as const;
export type TileKind = (typeof tileKinds)[number];

export const combinations = ["sum", "min", "max", "avg", "count", "last"] as const;
export type Combination = (typeof combinations)[number];

export const tileLimits = {
  tilesPerSink: 12,
  /** Bars, places or rows that one tile shows. */
  entries: 100,
  lines: 8,
  points: 300,
  /** A tile is worked out in the deployment's own process, which waits meanwhile. */
  rowsRead: 50_000,
};

/** A tile as it was written. A field is a path of names, and null leaves the choice to the board. */
export interface TileSettings {
  show: TileKind;
  title: string | null;
  value: string[] | null;
  by: string[] | null;
  time: string[] | null;
  combine: Combination | null;
  order: "highest" | "lowest" | null;
  columns: string[];
  limit: number | null;
  unit: string | null;
  decimals: number | null;
}

const withNumbers = { show: ["figure", "line", "bars", "ranking"] };

export const tileColumns: Option[] = [
  {
    name: "show",
    label: "Show as",
    help: "The kind of tile.",
    control: "choice",
    choices: choices({
      figure: "Figure",
      line: "Line chart",
      bars: "Bar chart",
      ranking: "Ranking",
      table: "Table",
    }),
    required: true,
  },
  { name: "title", label: "Title", help: "Its heading.", control: "text", placeholder: "Automatic" },
  {
    name: "value",
    label: "Value",
    help: "The field with the number to show. A table is sorted by it.",
    control: "expression",
    placeholder: "Automatic",
  },
  {
    name: "by",
    label: "By",
    help: "The field that names each line, bar or place.",
    control: "expression",
    placeholder: "Automatic",
    when: { show: ["line", "bars", "ranking"] },
    advanced: true,
  },
  {
    name: "combine",
    label: "Combine",
    help: "How several rows make one number.",
    control: "choice",
    choices: choices({
      sum: "Sum",
      min: "Lowest",
      max: "Highest",
      avg: "Average",
      count: "Count the rows",
      last: "Latest",
    }),
    when: withNumbers,
    advanced: true,
  },
  {
    name: "time",
    label: "Time",
    help: "The field with each point's time, as epoch milliseconds or ISO 8601 text.",
    control: "expression",
    placeholder: "Automatic",
    when: { show: ["line"] },
    advanced: true,
  },
  {
    name: "order",
    label: "Order",
    help: "Which end comes first.",
    control: "choice",
    choices: choices({ highest: "Highest first", lowest: "Lowest first" }),
    when: { show: ["ranking", "table"] },
    advanced: true,
  },
  {
    name: "columns",
    label: "Columns",
    help: "The fields to show, in order.",
    control: "names",
    of: "field",
    placeholder: "All fields",
    when: { show: ["table"] },
    advanced: true,
  },
  {
    name: "limit",
    label: "At most",
    help: "How many bars, places or rows to show.",
    control: "number",
    integer: true,
    min: 1,
    max: tileLimits.entries,
    placeholder: "Automatic",
    when: { show: ["bars", "ranking", "table"] },
    advanced: true,
  },
  {
    name: "unit",
    label: "Unit",
    help: "Text to show with the numbers.",
    control: "text",
    placeholder: "None",
    when: withNumbers,
    advanced: true,
  },
  {
    name: "decimals",
    label: "Decimals",
    help: "Rounds what is shown to this many places.",
    control: "number",
    integer: true,
    min: 0,
    max: 12,
    placeholder: "Not rounded",
    when: withNumbers,
    advanced: true,
  },
];

export const tilesOption: Option = {
  name: "tiles",
  label: "Tiles on the board",
  help: "How the board shows these rows. Left out, it picks one tile. An empty list keeps the sink off the board.",
  control: "rows",
  noun: "tile",
  columns: tileColumns,
};

/** Null if the sink leaves its tile to the board. */
export function readTiles(values: OptionValues, report: Report): TileSettings[] | null {
  if (values.raw("tiles") === null) return null;
  const rows = values.rows("tiles", tileColumns);
  if (rows.length > tileLimits.tilesPerSink) {
    const message = `There are ${rows.length} tiles, and the limit is ${tileLimits.tilesPerSink} for a sink.`;
    report({ code: "limit", field: "tiles", message, remedy: "Remove some, or add a second table sink." });
  }
  return rows.map((row, index) => {
    const field = (name: string) =>
      row.optional(name, () => {
        const path = pathOf(row.expression(name).ast);
        if (path === null) {
          report({
            code: "bad-option",
            field: `tiles[${index}].${name}`,
            message: "A tile shows a field as it is, and works nothing out.",
            remedy: "Name a field, as in total or order.total. A map node in front of the sink can make one.",
          });
        }
        return path;
      });
    return {
      show: row.text<TileKind>("show"),
      title: row.optional("title", row.text),
      value: field("value"),
      by: field("by"),
      time: field("time"),
      combine: row.optional("combine", row.text<Combination>),
      order: row.optional("order", row.text<"highest" | "lowest">),
      columns: row.list("columns").map(String),
      limit: row.optional("limit", row.number),
      unit: row.optional("unit", row.text),
      decimals: row.optional("decimals", row.number),
    };
  });
}
