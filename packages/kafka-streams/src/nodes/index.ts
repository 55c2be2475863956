import type { NodeType, PlanNode, PlanNodeOf } from "@casement/topology";
import { declareWatches } from "../writer/watches.ts";
import type { Writer } from "../writer/writer.ts";
import { writeAlert } from "./alert.ts";
import { writeDedup } from "./dedup.ts";
import { writeFilter } from "./filter.ts";
import { writeFlatten } from "./flatten.ts";
import { writeJoin } from "./join.ts";
import { writeMap } from "./map.ts";
import { writePattern } from "./pattern.ts";
import { writeRoute } from "./route.ts";
import { writeRunning } from "./running.ts";
import { writeScript } from "./script.ts";
import { writeSink } from "./sink.ts";
import { writeSource } from "./source.ts";
import { writeAggregate, writeChanges, writeLatest, writeTop, writeUnion } from "./tables.ts";
import { writeWindow } from "./window.ts";

/** Keyed by node type, so that a forgotten one fails to compile. */
const writers: { [Type in NodeType]: (node: PlanNodeOf<Type>, writer: Writer) => void } = {
  source: writeSource,
  filter: writeFilter,
  map: writeMap,
  route: writeRoute,
  flatten: writeFlatten,
  dedup: writeDedup,
  window: writeWindow,
  join: writeJoin,
  latest: writeLatest,
  aggregate: writeAggregate,
  top: writeTop,
  union: writeUnion,
  changes: writeChanges,
  running: writeRunning,
  pattern: writePattern,
  alert: writeAlert,
  script: writeScript,
  sink: writeSink,
};

/** Adds the statements that build a node. */
export function writeNode(node: PlanNode, writer: Writer): void {
  declareWatches(node, writer);
  (writers[node.type] as (node: PlanNode, writer: Writer) => void)(node, writer);
}
