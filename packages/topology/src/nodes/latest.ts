import { groupKeyExpression } from "../aggregates/grouping.ts";
import { wholeValue } from "../definitions/field-use.ts";
import type { Flow } from "../definitions/flow.ts";
import { fixedKinds } from "../definitions/kinds.ts";
import { fieldsUnchanged, type NodeDefinition } from "../definitions/node.ts";
import { defaultInput, defaultOutput, droppedPort } from "../definitions/ports.ts";
import { hintAtGrowth } from "../definitions/unbounded-state.ts";
import type { Expression } from "../expressions/syntax/ast.ts";
import { choices, onlyWhen } from "../options/config.ts";
import { durationOf, phrase, textOf } from "../options/words.ts";
import { countOfRecords } from "../problems/surprise.ts";

export interface LatestSettings {
  type: "latest";
  /** Null takes the record's key. */
  key: Expression | null;
  by: "arrival" | "time";
  deleteWhen: Expression | null;
  expireAfterMs: number | null;
  /** Each record is a row of its own, under `[key, n]`, where n counts the key's records from 1. */
  keepsAll?: true;
}

/** Counts the records that `by: "time"` ignored. */
export const outdatedCounter = "latest outdated";

const about = { label: "Latest", help: "Makes a table of events: the last record of each key is its row." };

export const latest: NodeDefinition<LatestSettings> = {
  ...about,
  options: [
    {
      name: "key",
      label: "One row for each",
      help: "What tells the rows apart. Without it, the record's key.",
      control: "expression",
      placeholder: "The record's key",
    },
    {
      name: "keep",
      label: "Keep",
      help: "With all, each record stays as a row of its own, under the key [key, n]. Equal records are equal rows.",
      control: "choice",
      choices: choices({ last: "The last record", all: "All records" }),
      default: "last",
    },
    ...onlyWhen({ keep: ["last"] }, [
      {
        name: "deleteWhen",
        label: "Delete when",
        help: "A record for which this is true deletes its row. So does a null value.",
        control: "expression",
        placeholder: 'status == "cancelled"',
      },
      {
        name: "by",
        label: "Latest by",
        help: "By time, a record that is older than its key's last row or delete is ignored.",
        control: "choice",
        choices: choices({ arrival: "Arrival", time: "Time" }),
        default: "arrival",
      },
      {
        name: "expireAfter",
        label: "Expire after",
        help: "A row is deleted once it is this old, in event time. The same row again renews it.",
        control: "duration",
        minMs: 1,
        placeholder: "Never",
      },
    ]),
  ],
  presets: [{ id: "latest", group: "Tables", ...about, config: {} }],
  inputs: [defaultInput],
  outputs: () => [defaultOutput, droppedPort],
  hasExclusiveOutputs: () => true,
  kinds: fixedKinds("events", "table"),
  summarize: (config) =>
    config.keep === "all"
      ? "Keeps every record as a row"
      : `Keeps the ${config.by === "time" ? "newest" : "last"} record of each ${textOf(config, "key", "key")}` +
        phrase(" for ", durationOf(config, "expireAfter", "")) +
        phrase("; deletes when ", textOf(config, "deleteWhen", "")),
  read: (values) => ({
    type: "latest",
    key: values.optional("key", values.expression),
    by: values.optional("by", values.text<"arrival" | "time">) ?? "arrival",
    deleteWhen: values.optional("deleteWhen", values.expression),
    expireAfterMs: values.optional("expireAfter", values.duration),
    ...(values.raw("keep") === "all" && { keepsAll: true }),
  }),
  expressions: ({ key, deleteWhen }) => [key, deleteWhen],
  flow: ({ key, by, expireAfterMs, keepsAll }) =>
    keepsAll
      ? flowOfAll(key)
      : {
          keyedInputs: [
            {
              port: defaultInput,
              field: "key",
              key,
              withoutKey: "will all be dropped as no-key",
              table: null,
              deletesRows: true,
            },
          ],
          resultKey: { from: "group" },
          clock:
            by === "time" || expireAfterMs !== null ? { late: null, delayMs: 0, emitsUpdates: false } : null,
          passThrough: null,
          aggregates: null,
        },
  fields: { ...fieldsUnchanged, needs: () => wholeValue },
  state: {
    name: "its rows",
    // As with a filter in front of a window, a new `deleteWhen` holds for the records that come from then on.
    identity: ({ key, by, expireAfterMs, keepsAll }) => ({
      key,
      by,
      expireAfter: expireAfterMs,
      keep: keepsAll ? "all" : null,
    }),
    adaptsTo: ["by", "expireAfter"],
    forgetsAt: () => Infinity,
  },
  check({ expireAfterMs, keepsAll }, context, report) {
    if (keepsAll) hintAtGrowth(context, report, { keeps: "every record", field: "keep" });
    else if (expireAfterMs === null)
      hintAtGrowth(context, report, {
        keeps: "a row for each key until it is deleted",
        field: "expireAfter",
      });
  },
  findings(_, counters) {
    const { count } = counters(outdatedCounter);
    if (count === 0) return [];
    const message = `${countOfRecords(count)} came after a newer one of the same key, and changed nothing.`;
    return [{ kind: "out-of-order", level: "info", field: "by", count, message }];
  },
};

/** The records of a key are counted in one place, and those without a key are a group like any other. */
function flowOfAll(key: Expression | null): Flow {
  const group = groupKeyExpression({ groupBy: null, groupFields: key ? [{ name: "key", value: key }] : [] });
  return {
    keyedInputs: [{ port: defaultInput, field: "key", key: group, withoutKey: "are kept too", table: null }],
    resultKey: { from: "group" },
    clock: null,
    passThrough: null,
    aggregates: null,
    makesRowKeys: true,
  };
}
