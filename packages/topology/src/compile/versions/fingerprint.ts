import { type KeyOrigin, type LineageOf, traceLineage } from "../../analysis/graph/lineage.ts";
import { tablePortsOf } from "../../analysis/graph/table-edges.ts";
import { readsTimeColumn } from "../../columns/options.ts";
import { inputKind } from "../../definitions/placement.ts";
import type { PlanNode, SourcePlan } from "../../model/plan.ts";
import { definitionOf, flowOf, isStateful } from "../../nodes/index.ts";
import type { JsonObject } from "../../values/json/json.ts";
import { canonicalJson } from "../../values/json/text.ts";
import { digest } from "./digest.ts";

// Checkpoints hold fingerprints, so a change to how they are made resets everyone's state on an upgrade.

/** The parts that come from the graph and not from the node's own options. */
export const graphParts = {
  sources: "the sources in front of it",
  keys: "the key of its records",
  times: "the time of its records",
  takes: "the kind of its input, between events and a table",
  tables: "the tables that it fills",
} as const;

/**
 * Sets each node's `fingerprint`: JSON text with a short entry for each setting that gives its state a meaning.
 * Filters, routes and maps that keep the key play no part, so adding one keeps all state.
 */
export function addFingerprints(nodes: readonly PlanNode[], lineageOf: LineageOf): void {
  const fingerprints = fingerprintsAs(nodes, ({ id }) => id, lineageOf);
  for (const node of nodes) node.fingerprint = fingerprints.get(node.id) ?? null;
}

/** By id: the fingerprints that the nodes would have if they were called otherwise, as they were before a rename. */
export function fingerprintsAs(
  nodes: readonly PlanNode[],
  idOf: (node: PlanNode) => string,
  lineageOf: LineageOf = traceLineage(nodes),
): Map<string, string | null> {
  const fingerprints = new Map<string, string | null>();
  const positionOf = remembered((source: SourcePlan) => [
    idOf(source),
    definitionOf(source).state?.identity(source),
  ]);
  const tables = nodes.flatMap((node) => tablePortsOf(node).map((port) => ({ table: node, port })));
  const fillers = tableFillers(nodes);
  for (const node of nodes) {
    const parts = partsOf(node, lineageOf, positionOf);
    if (parts && node.type === "source" && fillers.has(node.id)) {
      // A table that starts afresh would stay empty, unless its source is read again.
      const filled = tables.filter(({ table, port }) => lineageOf(table, port).sources.has(node));
      parts.tables = asSet(filled.map(({ table }) => [idOf(table), partsOf(table, lineageOf, positionOf)]));
    }
    const entries = Object.entries(parts ?? {}).filter(([, part]) => part !== null);
    const digests = Object.fromEntries(entries.map(([name, part]) => [name, digest(part)]));
    fingerprints.set(node.id, parts && canonicalJson(digests));
  }
  return fingerprints;
}

export function partsIn(fingerprint: string | null): JsonObject {
  return JSON.parse(fingerprint ?? "{}");
}

export function changedParts(saved: string | null, next: string | null): string[] {
  const [before, after] = [partsIn(saved), partsIn(next)];
  return Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
}

/** The changes that the node's state doesn't survive. */
export function resettingParts(node: PlanNode, saved: string | null, next: string | null): string[] {
  const adaptsTo = definitionOf(node).state?.adaptsTo ?? [];
  const [before, after] = [partsIn(saved), partsIn(next)];
  const adapts = (name: string) =>
    adaptsTo.some((rule) =>
      typeof rule === "string"
        ? rule === name
        : rule.lower === name && Number(after[name]) < Number(before[name]),
    );
  // A node that gains or loses its clock, as by `expireAfter`, still has the records that it had.
  const isTimedInBoth = "times" in before && "times" in after;
  return changedParts(saved, next).filter((name) => !adapts(name) && (name !== "times" || isTimedInBoth));
}

function partsOf(
  node: PlanNode,
  lineageOf: LineageOf,
  positionOf: (source: SourcePlan) => string | number,
): Record<string, unknown> | null {
  const own = definitionOf(node).state?.identity(node);
  if (!own) return null;
  const { keyedInputs, clock } = flowOf(node);
  // What is only looked up in a table leaves nothing in the state.
  const onlyLooksUp = clock === null && keyedInputs.some(({ table }) => table);
  // What is made from a table can be made again, wherever its rows came from.
  const inputs = keyedInputs.filter(
    ({ port, table }) => (table || !onlyLooksUp) && inputKind(node, port) === "events",
  );
  const ports = node.inputs.flatMap(({ carries, toPort }) => (carries === "table" ? toPort : []));
  const takes = ports.length > 0 ? ports.sort() : null;
  if (inputs.length === 0) return { type: node.type, ...own, takes };
  const lineages = inputs.map(({ port, key }) => ({ ...lineageOf(node, port), key }));
  return {
    type: node.type,
    ...own,
    takes,
    // A source that starts over would count its records twice, or find them all late.
    sources: lineages.map(({ sources, timedBy }) => asSet([...(clock ? timedBy : sources)].map(positionOf))),
    keys: lineages.map(({ key, keyedBy }) => (key ? null : asSet([...keyedBy].map(keyOf)))),
    times: clock ? lineages.map(({ timedBy }) => asSet([...timedBy].map(timingOf))) : null,
  };
}

/** Each window asks again for those of every source in front of it, so they are worked out once. */
function remembered<Owner extends object>(
  part: (owner: Owner) => unknown,
): (owner: Owner) => string | number {
  const known = new WeakMap<Owner, string | number>();
  return (owner) => {
    const found = known.get(owner) ?? digest(part(owner));
    known.set(owner, found);
    return found;
  };
}

const timingOf = remembered(({ time, timeUnit, timeFormat, timeZone, year, columns }: SourcePlan) => [
  time,
  timeUnit,
  timeFormat,
  timeZone,
  ...(year === undefined ? [] : [year]),
  ...(columns && time && readsTimeColumn(columns, time)
    ? [columns.times.timeUnit, columns.times.timeFormat]
    : []),
]);
const keyOf = remembered(({ key }: KeyOrigin) => key);

/** The nodes all of whose records end on the right side of table joins, so that reading them again is harmless. */
function tableFillers(nodes: readonly PlanNode[]): Set<string> {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const fillers = new Set<string>();
  for (const node of nodes.toReversed()) {
    const onlyFills = node.outputs.every(({ to, toPort }) => {
      const next = byId.get(to);
      return fillers.has(to) || (next !== undefined && tablePortsOf(next).includes(toPort));
    });
    // A source that gives a table has its rows, from which the nodes behind it are rebuilt.
    const keepsRows = node.type === "source" && node.gives === "table";
    if (onlyFills && node.outputs.length > 0 && !isStateful(node) && !keepsRows) fillers.add(node.id);
  }
  return fillers;
}

const asSet = (items: unknown[]) => [...new Set(items.map(digest))].sort();
