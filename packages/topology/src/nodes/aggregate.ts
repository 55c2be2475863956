import {
  type Grouping,
  groupByOption,
  groupingExpressions,
  groupingIdentity,
  groupNames,
  inferGroups,
  readGrouping,
  summarizeGrouping,
} from "../aggregates/grouping.ts";
import {
  type Aggregate,
  aggregateExpressions,
  aggregatesOption,
  inferAggregates,
  readAggregates,
  summarizeAggregate,
} from "../aggregates/option.ts";
import { nothingRead } from "../definitions/field-use.ts";
import {
  clockOfForgetting,
  type Forgetting,
  findForgotten,
  forgetAfterOption,
  readForgetting,
} from "../definitions/forgetting.ts";
import { groupedInput } from "../definitions/grouped-input.ts";
import { fixedKinds } from "../definitions/kinds.ts";
import type { NodeDefinition } from "../definitions/node.ts";
import { defaultInput, defaultOutput, droppedPort } from "../definitions/ports.ts";
import { hintAtGrowth } from "../definitions/unbounded-state.ts";
import { objectShape } from "../expressions/shapes/shape.ts";
import { rowsOf } from "../options/words.ts";
import type { Report } from "../problems/problem.ts";
import { checkCountedConditions, checkCountedUpdates } from "./window/likely-mistakes.ts";

export interface AggregateSettings extends Grouping, Forgetting {
  type: "aggregate";
  aggregates: Aggregate[];
  /** The one group of all has its row also while it has no members. */
  keepEmpty?: true;
}

const about = {
  label: "Aggregate",
  help: "Keeps totals for each group, over all events so far or over a table's present rows.",
};

export const aggregate: NodeDefinition<AggregateSettings> = {
  ...about,
  options: [
    groupByOption(
      "Each value of this gets a row. Without it, each key does. Named groups become fields of the row.",
    ),
    { ...aggregatesOption, help: "What each group's row holds." },
    {
      name: "keepEmpty",
      label: "Keep the row when empty",
      help: "With one group for all, its row is there from the start and is never deleted, so a count can be 0.",
      control: "boolean",
      default: false,
      advanced: true,
    },
    forgetAfterOption,
  ],
  presets: [
    { id: "aggregate", group: "Tables", ...about, config: { aggregates: [{ as: "count", fn: "count" }] } },
  ],
  inputs: [defaultInput],
  outputs: () => [defaultOutput, droppedPort],
  hasExclusiveOutputs: () => true,
  kinds: fixedKinds("either", "table"),
  summarize: (config) =>
    `Keeps ${rowsOf(config, "aggregates").map(summarizeAggregate).join(", ") || "a row"}${summarizeGrouping(config) || " by key"}${config.keepEmpty === true ? ", also over nothing" : ""}`,
  read(values, report, kindAt) {
    const grouping = readGrouping(values, report, []);
    const aggregates = readAggregates(values, report, groupNames(grouping));
    const over = kindAt(defaultInput);
    if (over === "table") refuseFirstAndLast(aggregates, report);
    const settings = {
      type: "aggregate" as const,
      ...grouping,
      aggregates,
      ...readForgetting(values, report, over),
    };
    if (!values.boolean("keepEmpty")) return settings;
    checkKeepEmpty(settings, report);
    return { ...settings, keepEmpty: true };
  },
  expressions: (settings) => [...groupingExpressions(settings), ...aggregateExpressions(settings.aggregates)],
  flow: (settings) => ({
    keyedInputs: [groupedInput(settings)],
    resultKey: { from: "group" },
    clock: clockOfForgetting(settings),
    passThrough: null,
    aggregates: settings.aggregates,
    hasRowAtStart: settings.keepEmpty,
  }),
  fields: {
    infer: (config, scope) => objectShape([...inferGroups(config, scope), ...inferAggregates(config, scope)]),
    needs: () => nothingRead,
  },
  state: {
    name: "its groups",
    identity: (settings) =>
      settings.over === "table"
        ? {}
        : { groupBy: groupingIdentity(settings), aggregates: settings.aggregates },
    adaptsTo: ["aggregates"],
    forgetsAt: () => Infinity,
  },
  check(node, context, report) {
    checkCountedConditions(node, report);
    if (node.over === "table") return;
    checkCountedUpdates(node, context.upstream(), report);
    const holdsValues = node.aggregates.some(({ fn }) => fn === "countDistinct");
    if (node.forgetAfterMs !== null || (node.groupFields?.length === 0 && !holdsValues)) return;
    const keeps = holdsValues ? "every group and each of its distinct values" : "a row for every group";
    hintAtGrowth(context, report, { keeps, field: "forgetAfter" });
  },
  findings: (_, counters) => findForgotten(counters),
};

function checkKeepEmpty({ groupFields, forgetAfterMs }: AggregateSettings, report: Report): void {
  const refuse = (message: string, remedy: string) => {
    const fix = { label: "Remove keepEmpty", changes: [{ field: "keepEmpty" }] };
    report({ code: "conflicting-options", field: "keepEmpty", message, remedy, fix });
  };
  if (groupFields?.length !== 0)
    refuse(
      "Only the one group of all can have a row while it is empty.",
      "Set groupBy to {}, or remove keepEmpty.",
    );
  else if (forgetAfterMs !== null)
    refuse("A row that is always there can't be forgotten.", "Remove keepEmpty or forgetAfter.");
}

function refuseFirstAndLast(aggregates: Aggregate[], report: Report): void {
  for (const [index, { fn }] of aggregates.entries()) {
    if (fn !== "first" && fn !== "last") continue;
    const [field, instead] = [`aggregates[${index}].fn`, fn === "first" ? "minBy" : "maxBy"];
    report({
      code: "not-in-table",
      field,
      message: `A table's rows have no order in time, so none is the ${fn}.`,
      remedy: `Use ${instead}, and set its by to the field that orders them.`,
      fix: { label: `Use ${instead}`, changes: [{ field, value: instead }] },
    });
  }
}
