import { rowsOfSample } from "../../debezium/options.ts";
import type { PlanEdge } from "../../definitions/placement.ts";
import { defaultOutput, droppedPort } from "../../definitions/ports.ts";
import {
  type FieldInfo,
  inferShape,
  mergeShapes,
  type Shape,
  unknownShape,
} from "../../expressions/shapes/shape.ts";
import { resolveTopology } from "../../model/parameters.ts";
import type { Topology } from "../../model/topology.ts";
import { definitionOf } from "../../nodes/index.ts";
import type { Json } from "../../values/json/json.ts";
import { Graph, resolveEdge } from "../graph/graph.ts";
import { nodesIgnoringCase } from "../graph/letter-case.ts";

/** The fields that a node's expressions see (on a join, those of one input, or of a pair). Null where they aren't known. */
export type FieldsAt = (node: string, port?: string) => FieldInfo[] | null;

/** A sample is traced again on every edit, and inferring is most of the cost. */
const inferred = new WeakMap<readonly Json[], Shape>();

/**
 * Carries fields through a draft, which may have errors. `samples` has values by node id: those of each
 * source, and optionally what a script was seen to give. A sample must not change once it has been passed.
 */
export function traceFields(
  topology: Topology,
  samples: Readonly<Record<string, readonly Json[]>>,
): FieldsAt {
  const graph = new Graph(topology.edges.map(resolveEdge));
  const sorted = graph.sort(resolveTopology(topology).nodes);
  const rows = nodesIgnoringCase(sorted, graph);
  const given = new Map<string, Shape>();
  const pairs = new Map<string, Shape>();
  // The details of a dropped record differ by reason and connector, so its fields are never all known.
  const along = ({ from, fromPort }: PlanEdge) =>
    (fromPort === droppedPort ? null : given.get(from)) ?? unknownShape;
  const configs = new Map(sorted.map(({ id, config }) => [id, config]));
  const sampled = (id: string) => {
    const values = Object.hasOwn(samples, id)
      ? rowsOfSample(configs.get(id) ?? {}, samples[id] ?? [])
      : undefined;
    if (!values?.length) return unknownShape;
    const shape = inferred.get(values) ?? inferShape(values);
    inferred.set(values, shape);
    return shape;
  };
  const sources = new Set(sorted.filter(({ type }) => type === "source").map(({ id }) => id));
  const inputOf = (id: string, port?: string) =>
    sources.has(id) ? sampled(id) : mergeShapes(graph.inputs(id, port).map(along));

  for (const node of sorted) {
    const { infer, inferPair } = definitionOf(node).fields;
    const context = {
      value: inputOf(node.id),
      ignoreCase: rows.has(node.id),
      input: (port: string) => inputOf(node.id, port),
      sampled: () => sampled(node.id),
    };
    given.set(node.id, infer(node.config, context));
    if (inferPair) pairs.set(node.id, inferPair(node.config, context));
  }
  return (node, port) => {
    // A source's expressions see its declared columns as they are read.
    const seesResults = port === defaultOutput || sources.has(node);
    return (seesResults ? (pairs.get(node) ?? given.get(node)) : inputOf(node, port))?.fields ?? null;
  };
}
