import { nothingRead, wholeValue } from "../../definitions/field-use.ts";
import type { NodeDefinition, ShapeContext } from "../../definitions/node.ts";
import { defaultOutput, droppedPort } from "../../definitions/ports.ts";
import { objectShape, type Shape } from "../../expressions/shapes/shape.ts";
import { durationOf, phrase, textOf } from "../../options/words.ts";
import type { JsonObject } from "../../values/json/json.ts";
import { checkJoin } from "./check.ts";
import { joinFindings } from "./findings.ts";
import { flowOfJoin } from "./flow.ts";
import { joinOptions } from "./options.ts";
import { FOREVER, filtersLeft, type JoinSettings, joinKinds, readJoin } from "./settings.ts";

const takesTables = (config: JsonObject) => config.with === "table" && config.asOf !== true;

export const join: NodeDefinition<JoinSettings> = {
  label: "Join",
  help: "Pairs records of two inputs that have the same key.",
  options: joinOptions,
  presets: [
    {
      id: "streamJoin",
      group: "Joins",
      label: "Stream join",
      help: "Pairs records with the same key that are close in time.",
      config: { within: "5m" },
    },
    {
      id: "tableJoin",
      group: "Joins",
      label: "Table join",
      help: "Looks up each left record's key in a table. With a table on the left, it follows changes on both sides.",
      config: { with: "table", kind: "left" },
    },
  ],
  inputs: ["left", "right"],
  outputs: () => [defaultOutput, droppedPort],
  hasExclusiveOutputs: () => true,
  kinds: {
    takes: (config) => (takesTables(config) ? "either" : "events"),
    gives: (config, kindAt) => (takesTables(config) ? kindAt("left") : "events"),
  },
  summarize,
  read: readJoin,
  expressions: ({ leftKey, rightKey, where }) => [leftKey, rightKey, where],
  flow: flowOfJoin,
  fields: {
    infer: (config, context) => (filtersLeft(config) ? context.input("left") : pairShape(config, context)),
    inferPair: pairShape,
    needs(join, downstream) {
      if (join.where) return wholeValue;
      if (filtersLeft(join)) return downstream;
      return downstream.whole || downstream.fields.length > 0 ? wholeValue : nothingRead;
    },
  },
  state: {
    name: "its remembered records",
    identity,
    // Every kind remembers the same records, and which of them have found a partner.
    adaptsTo: ["kind", "grace"],
    forgetsAt: (join, time) => (join.with === "stream" ? time + join.beforeMs + join.afterMs + 1 : Infinity),
  },
  check: checkJoin,
  findings: joinFindings,
};

function pairShape({ kind }: JsonObject, { input }: ShapeContext): Shape {
  return objectShape([
    { ...input("left"), name: "left", nullable: kind === "outer" },
    { ...input("right"), name: "right", nullable: kind === "left" || kind === "outer" },
  ]);
}

function summarize(config: JsonObject): string {
  const kind = Object.entries(joinKinds).find(([name]) => name === config.kind)?.[1] ?? joinKinds.inner;
  const keys = new Set([textOf(config, "leftKey", "key"), textOf(config, "rightKey", "key")]);
  const on = phrase(" on ", config.leftKey || config.rightKey ? [...keys].join(" = ") : "");
  const where = phrase(", where ", textOf(config, "where", ""));
  const asOf = config.asOf === true ? ", as of each record's time" : "";
  if (filtersLeft(config))
    return `Keeps what has ${config.kind === "semi" ? "a" : "no"} partner in a table${on}${asOf}${where}`;
  if (config.with === "table") return `${kind} join with a table${on}${asOf}${where}`;
  if (config.within === FOREVER) return `${kind} join${on} over all time${where}`;
  const within = durationOf(config, "within", "0 s");
  const [before, after] = [durationOf(config, "before", within), durationOf(config, "after", within)];
  const bounds = before === after ? `within ${after}` : `from ${before} before to ${after} after`;
  return `${kind} join${on} ${bounds}${where}`;
}

/**
 * No record is kept or left out for `where`, so it is no part of this. On events a new one holds for the pairs that
 * are still to come, and a join of two tables is worked out again after any edit.
 */
function identity(settings: JoinSettings): Record<string, unknown> {
  const { kind, leftKey, rightKey } = settings;
  switch (settings.with) {
    case "stream": {
      const { beforeMs, afterMs, graceMs } = settings;
      return { with: "stream", kind, leftKey, rightKey, before: beforeMs, after: afterMs, grace: graceMs };
    }
    case "stream-forever":
      return { with: "stream", within: FOREVER, leftKey, rightKey };
    case "table-as-of":
      return { with: "table", asOf: true, leftKey, rightKey };
    case "table":
    case "table-rows":
    case "two-tables":
      return { with: "table", rightKey };
  }
}
