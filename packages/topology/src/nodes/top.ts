import { groupKeyExpression } from "../aggregates/grouping.ts";
import { wholeValue } from "../definitions/field-use.ts";
import {
  clockOfForgetting,
  type Forgetting,
  findForgotten,
  forgetAfterOption,
  readForgetting,
} from "../definitions/forgetting.ts";
import { fixedKinds } from "../definitions/kinds.ts";
import type { NodeDefinition } from "../definitions/node.ts";
import { defaultInput, defaultOutput, droppedPort } from "../definitions/ports.ts";
import { hintAtGrowth } from "../definitions/unbounded-state.ts";
import { editShape } from "../expressions/shapes/edit-shape.ts";
import { plainShape } from "../expressions/shapes/shape.ts";
import type { Expression } from "../expressions/syntax/ast.ts";
import type { Option } from "../options/option.ts";
import { phrase, rowsOf, textOf } from "../options/words.ts";
import { limits } from "../values/limits.ts";

export interface TopSettings extends Forgetting {
  type: "top";
  n: number;
  /** Null makes one group of all. */
  groupBy: Expression | null;
  orderBy: { by: Expression; descending: boolean; nullsFirst?: true }[];
  ties: boolean;
  rankAs: string | null;
}

const about = {
  label: "Top",
  help: "Keeps the first few of each group in some order, such as the ten highest.",
};

const columns: Option[] = [
  {
    name: "by",
    label: "By",
    help: "Numbers come first, then text, then null and all else.",
    control: "expression",
    required: true,
    placeholder: "amount",
  },
  {
    name: "descending",
    label: "Highest first",
    help: "Turns the order round.",
    control: "boolean",
    default: false,
  },
  {
    name: "nullsFirst",
    label: "Nulls first",
    help: "Puts null in front of all else, in either direction.",
    control: "boolean",
    default: false,
  },
];

const oneGroup = groupKeyExpression({ groupBy: null, groupFields: [] });

export const top: NodeDefinition<TopSettings> = {
  ...about,
  options: [
    {
      name: "n",
      label: "Places",
      help: "How many each group keeps.",
      control: "number",
      integer: true,
      min: 1,
      max: limits.topPlaces,
      required: true,
      placeholder: "10",
    },
    {
      name: "orderBy",
      label: "Order by",
      help: "Each settles the ties of those before it. Among equals, the earlier event goes first, or the row with the lower key.",
      control: "rows",
      noun: "order",
      columns,
      required: true,
    },
    {
      name: "groupBy",
      label: "Group by",
      help: "Each value of this gets a top of its own. Without it, there is one for all.",
      control: "expression",
      placeholder: "One top for all",
    },
    {
      name: "rankAs",
      label: "Place field",
      help: "A field that holds the place, from 1. With ties, equals share the lowest.",
      control: "text",
      placeholder: "None",
    },
    {
      name: "ties",
      label: "Keep ties",
      help: "Those that equal the last one stay too.",
      control: "boolean",
      default: false,
    },
    forgetAfterOption,
  ],
  presets: [{ id: "top", group: "Tables", ...about, config: { n: 10, orderBy: [{ descending: true }] } }],
  inputs: [defaultInput],
  outputs: () => [defaultOutput, droppedPort],
  hasExclusiveOutputs: () => true,
  kinds: fixedKinds("either", "table"),
  summarize(config) {
    const order = rowsOf(config, "orderBy").map(
      (row) =>
        `${row.descending === true ? "highest" : "lowest"} ${textOf(row, "by")}${row.nullsFirst === true ? " (nulls first)" : ""}`,
    );
    const n = typeof config.n === "number" ? config.n : "…";
    return `Keeps the ${n} with the ${order.join(", then ") || "…"}${phrase(" for each ", textOf(config, "groupBy", ""))}`;
  },
  read(values, report, kindAt) {
    const orderBy = values.rows("orderBy", columns).map((row) => ({
      by: row.expression("by"),
      descending: row.boolean("descending"),
      ...(row.boolean("nullsFirst") && { nullsFirst: true as const }),
    }));
    if (orderBy.length === 0) {
      const remedy = 'Add one, as in { "by": "amount", "descending": true }.';
      report({ code: "missing-option", field: "orderBy", message: "A top needs an order.", remedy });
    }
    return {
      type: "top",
      n: values.number("n"),
      groupBy: values.optional("groupBy", values.expression),
      orderBy,
      ties: values.boolean("ties"),
      rankAs: values.optional("rankAs", values.text),
      ...readForgetting(values, report, kindAt(defaultInput)),
    };
  },
  expressions: ({ groupBy, orderBy }) => [groupBy, ...orderBy.map(({ by }) => by)],
  flow: (settings) => ({
    keyedInputs: [
      {
        port: defaultInput,
        field: "groupBy",
        key: settings.groupBy ?? oneGroup,
        withoutKey: "will all be dropped as no-key",
        table: null,
      },
    ],
    resultKey: { from: "group" },
    clock: clockOfForgetting(settings),
    passThrough: null,
    aggregates: null,
    ranksBy: settings.orderBy.map(({ by }) => by),
    makesRowKeys: true,
  }),
  fields: {
    infer(config, scope) {
      const rankAs = textOf(config, "rankAs", "");
      return rankAs === "" ? scope.value : editShape(scope, [[rankAs, plainShape("number", false)]]);
    },
    needs: () => wholeValue,
  },
  state: {
    name: "its rankings",
    identity: ({ over, n, ties, groupBy, orderBy }) =>
      over === "table" ? {} : { n, ties: Number(ties), groupBy, orderBy },
    // The events that fell out of the top are gone, so it can become shorter but not longer.
    adaptsTo: [{ lower: "n" }, { lower: "ties" }],
    forgetsAt: () => Infinity,
  },
  check({ over, groupBy, forgetAfterMs }, context, report) {
    if (over === "table" || groupBy === null || forgetAfterMs !== null) return;
    hintAtGrowth(context, report, { keeps: "a top for every group", field: "forgetAfter" });
  },
  findings: (_, counters) => findForgotten(counters),
};
