import {
  type ClockAnswer,
  type DropsAnswer,
  type InspectionAnswer,
  InspectionError,
  type InspectionQuery,
  type RecordsAnswer,
} from "../../api/inspection.ts";
import { timeOrNull } from "../../state/stream-clock.ts";
import { type Graph, sourcesOf } from "../graph/graph.ts";
import { DROPPED, type GraphNode } from "../graph/node.ts";
import type { Port } from "../graph/port.ts";
import type { IdleCloser } from "../input/idle-closer.ts";
import type { Lanes } from "../input/lanes.ts";
import { withMissingField } from "./missing-field.ts";
import { explainSilence } from "./silence.ts";
import { answerRowHistory, answerTable } from "./table.ts";

export interface EngineView {
  graph: Graph;
  lanes: Lanes;
  idleClosers: IdleCloser[];
  nowMs: number;
  finished: boolean;
}

export function inspect<Query extends InspectionQuery>(
  view: EngineView,
  query: Query,
): InspectionAnswer<Query> {
  return answer(view, query) as InspectionAnswer<Query>;
}

function answer(view: EngineView, query: InspectionQuery): InspectionAnswer {
  const node = view.graph.node(query.node);
  switch (query.type) {
    case "clock":
      return clockOf(view, node);
    case "drops":
      return dropsOf(node);
    case "records":
      return recordsOf(node, query.port);
    case "table":
      return answerTable(node, query);
    case "rowHistory":
      return answerRowHistory(node, query);
    case "silence":
      return { cause: explainSilence(node) };
  }
  const { answers = {} } = node.operator;
  if (Object.hasOwn(answers, query.type))
    return (answers[query.type] as (query: InspectionQuery) => InspectionAnswer)(query);
  const subject =
    query.type === "rows" || query.type === "tile" ? "is no table sink" : `has no ${query.type} to show`;
  throw new InspectionError(`The ${node.plan.type} node "${query.node}" ${subject}.`);
}

function clockOf({ lanes, idleClosers, nowMs, finished }: EngineView, node: GraphNode): ClockAnswer {
  const sources = sourcesOf(node);
  const closer = idleClosers.find((idleCloser) => idleCloser.node === node);
  return {
    clock: node.metrics().clock,
    nowMs,
    nextCloseAt: timeOrNull(node.operator.time?.nextCloseAt ?? Infinity),
    lanes: lanes.status(nowMs).filter((lane) => sources.has(lane.source) || lane.holdsBack),
    idleClose: closer ? { afterMs: closer.afterMs, startsAtMs: closer.startsAtMs } : null,
    finished,
  };
}

function dropsOf(node: GraphNode): DropsAnswer {
  const { drops, operator } = node;
  const latest = drops.newestFirst().map((drop) => withMissingField(drop, node));
  const lateness = operator.lateness?.answer() ?? null;
  return { counts: { ...drops.counts }, latest, trimmed: latest.length < drops.total, lateness };
}

function recordsOf(node: GraphNode, portName: string | undefined): RecordsAnswer {
  const latest = (port: Port | undefined) =>
    port?.recent?.newestFirst().map(({ record }) => record.toPlain()) ?? [];
  if (portName === DROPPED) {
    const records = node.drops.newestFirst().map(({ key, timestamp, reason, value, details }) => {
      return { key, timestamp, value: { reason, value, ...details } };
    });
    return { total: node.drops.total, records };
  }
  if (node.definition.role !== "sink" && (portName !== undefined || node.ports.has("out"))) {
    const port = node.ports.get(portName ?? "out");
    return { total: port?.count ?? 0, records: latest(port) };
  }

  // A sink shows what came in, and a route what left by any branch. Only timestamps can interleave the ports.
  const ports =
    node.definition.role === "sink"
      ? node.inputs.map(({ port }) => port)
      : [...node.ports].flatMap(([name, port]) => (name === DROPPED ? [] : [port]));
  const records = ports.flatMap(latest);
  if (ports.length > 1) records.sort((a, b) => b.timestamp - a.timestamp);
  return { total: node.definition.role === "sink" ? node.received : node.given, records };
}
