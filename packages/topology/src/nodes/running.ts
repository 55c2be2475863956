import {
  type Aggregate,
  aggregateExpressions,
  aggregatesOption,
  inferAggregates,
  readAggregates,
  summarizeAggregate,
} from "../aggregates/option.ts";
import { wholeValue } from "../definitions/field-use.ts";
import { eventsOnly } from "../definitions/kinds.ts";
import type { NodeDefinition } from "../definitions/node.ts";
import { defaultInput, defaultOutput, droppedPort } from "../definitions/ports.ts";
import {
  readTimeOrder,
  type TimeOrderSettings,
  timeOrderFlow,
  timeOrderOptions,
} from "../definitions/time-order.ts";
import { hintAtGrowth } from "../definitions/unbounded-state.ts";
import { editShape } from "../expressions/shapes/edit-shape.ts";
import type { OptionValues } from "../options/values.ts";
import { durationOf, phrase, rowsOf, textOf } from "../options/words.ts";
import type { Report } from "../problems/problem.ts";
import { countOfRecords } from "../problems/surprise.ts";
import type { JsonObject } from "../values/json/json.ts";

/** A record's frame is the group's recent records, over which its aggregates are worked out. */
export interface RunningSettings extends TimeOrderSettings {
  type: "running";
  rows: number | null;
  sizeMs: number | null;
  /** Whether a record is in its own frame. */
  current: boolean;
  /** A frame also holds the group's later records of the same timestamp. */
  peers?: true;
  aggregates: Aggregate[];
}

const about = {
  label: "Running",
  help: "Adds aggregates over a key's recent records to each record, such as a running total or a moving average.",
};

export const running: NodeDefinition<RunningSettings> = {
  ...about,
  options: [
    {
      name: "groupBy",
      label: "Group by",
      help: "Each value of this has recent records of its own. Without it, each key does.",
      control: "expression",
      placeholder: "The record's key",
    },
    {
      name: "size",
      label: "Looks back",
      help: "Only the records that are at most this much older count.",
      control: "duration",
      minMs: 0,
      placeholder: "No limit",
    },
    {
      name: "rows",
      label: "Last records",
      help: "Only the last so many records count. With neither limit, all so far do.",
      control: "number",
      integer: true,
      min: 1,
      max: 1_000_000_000,
      placeholder: "No limit",
    },
    {
      name: "current",
      label: "Include the record itself",
      help: "Turn it off to compare a record with those before it.",
      control: "boolean",
      default: true,
    },
    {
      name: "peers",
      label: "Include later records of the same time",
      help: "Records with one timestamp then all have the same frame. Each waits until the clock has passed its time.",
      control: "boolean",
      default: false,
      advanced: true,
    },
    { ...aggregatesOption, help: "The fields that each record gains." },
    ...timeOrderOptions,
  ],
  presets: [
    {
      id: "running",
      group: "Windows",
      ...about,
      config: { size: "5m", aggregates: [{ as: "count", fn: "count" }] },
    },
  ],
  inputs: [defaultInput],
  outputs: () => [defaultOutput, droppedPort],
  hasExclusiveOutputs: () => true,
  kinds: eventsOnly,
  summarize(config) {
    const aggregates = rowsOf(config, "aggregates").map(summarizeAggregate).join(", ") || "nothing yet";
    return `Adds ${aggregates} over ${summarizeFrame(config)}${config.peers === true ? " and all of the same time" : ""}${phrase(" by ", textOf(config, "groupBy", ""))}`;
  },
  read: (values, report) => ({
    type: "running",
    ...readTimeOrder(values),
    rows: values.optional("rows", values.number),
    sizeMs: values.optional("size", values.duration),
    current: values.boolean("current"),
    ...readPeers(values, report),
    aggregates: readAggregates(values, report, []),
  }),
  expressions: ({ groupBy, aggregates }) => [groupBy, ...aggregateExpressions(aggregates)],
  flow: (settings) => ({ ...timeOrderFlow(settings), aggregates: settings.aggregates }),
  fields: {
    infer: (config, scope) =>
      editShape(
        scope,
        inferAggregates(config, scope).map((field) => [field.name, field]),
      ),
    needs: () => wholeValue,
  },
  state: {
    name: "its frames of recent records",
    identity: ({ groupBy, rows, sizeMs, aggregates, graceMs }) => ({
      groupBy,
      rows,
      size: sizeMs,
      aggregates,
      grace: graceMs,
    }),
    adaptsTo: ["aggregates", "grace"],
    forgetsAt: ({ sizeMs }, time) => time + (sizeMs ?? Infinity) + 1,
  },
  check({ rows, sizeMs }, context, report) {
    if (sizeMs !== null) return;
    const keeps = rows === null ? "the totals of every group" : "the last records of every group";
    hintAtGrowth(context, report, { keeps, field: "size" });
  },
  findings: () => [],
};

function readPeers(values: OptionValues, report: Report): Pick<RunningSettings, "peers"> {
  if (!values.boolean("peers")) return {};
  if (values.raw("rows") !== null || !values.boolean("current")) {
    report({
      code: "conflicting-options",
      field: "peers",
      message:
        "With peers, records of one timestamp share a frame. So it can't count rows, or leave one of them out.",
      remedy: "Remove peers, or remove rows and leave current on.",
      fix: { label: "Remove peers", changes: [{ field: "peers" }] },
    });
  }
  return { peers: true };
}

/** "the last 3 records within 5 min", "the previous 1 h", "all records so far". */
function summarizeFrame(config: JsonObject): string {
  const size = durationOf(config, "size", "");
  const isBefore = config.current === false;
  const which = isBefore ? "the previous" : "the last";
  if (typeof config.rows === "number")
    return `${which} ${config.rows === 1 ? "record" : countOfRecords(config.rows)}${phrase(" within ", size)}`;
  if (size !== "") return `${which} ${size}`;
  return isBefore ? "all earlier records" : "all records so far";
}
