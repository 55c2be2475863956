import { droppedPort } from "../../definitions/ports.ts";
import type { Plan, PlanNode, SourcePlan } from "../../model/plan.ts";
import { expressionsOf } from "../../nodes/index.ts";
import { fieldsReadBy } from "./field-use.ts";

/**
 * The fields that a source's records must have, or null if they must be whole. Unlike `reads`, which says what is
 * worth decoding first, nothing else can be asked for later: not by a port `dropped`, and not by a later version,
 * of the records that a node has stored.
 */
export function fieldsInUse(plan: Plan, source: SourcePlan): string[] | null {
  const needs = new Map<string, string[] | null>();
  for (const node of plan.nodes.toReversed()) {
    const after = node.outputs.map(({ to }) => needs.get(to) ?? null);
    needs.set(node.id, neededBy(node, after.includes(null) ? null : after.flatMap((fields) => fields ?? [])));
  }
  return needs.get(source.id) ?? null;
}

function neededBy(node: PlanNode, after: string[] | null): string[] | null {
  const { fields, whole } = fieldsReadBy(...expressionsOf(node));
  if (whole || node.outputs.some(({ fromPort }) => fromPort === droppedPort)) return null;
  const passed = passedOn(node, after);
  return passed && [...new Set([...fields, ...passed])];
}

function passedOn(node: PlanNode, after: string[] | null): string[] | null {
  if (node.type === "window" || node.type === "aggregate") return [];
  if (node.type === "filter" || node.type === "route") return after;
  // A source that gives a table keeps its rows.
  if (node.type === "source" && node.outputs.some(({ carries }) => carries === "table")) return null;
  if (node.type === "source")
    return after && [...after, ...(node.columns?.list.map(({ name }) => name) ?? [])];
  if (node.type !== "map") return null;
  if (node.value !== null) return [];
  const isSet = (field: string) => node.set.some(({ name }) => name === field);
  // A `drop` that never finds its field brings a warning.
  const dropped = node.drop.map((name) => name.split(".")[0] ?? name);
  return after && [...after, ...dropped].filter((field) => !isSet(field));
}
