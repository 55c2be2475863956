import type { AggregateFunction } from "../aggregates/functions.ts";
import { groupNames } from "../aggregates/grouping.ts";
import { boundsOf, type Origin, originsIn } from "../analysis/graph/origin.ts";
import { outdatedRowsIn } from "../analysis/graph/outdated-rows.ts";
import { tableSink } from "../connectors/table/sink.ts";
import { type Combination, readTiles, type TileKind, type TileSettings } from "../connectors/table/tiles.ts";
import { pathOf } from "../expressions/syntax/ast.ts";
import { resolveTopology } from "../model/parameters.ts";
import { nodesOfType, type Plan, type SinkPlan } from "../model/plan.ts";
import type { Topology, TopologyNode } from "../model/topology.ts";
import { flowOf } from "../nodes/index.ts";
import { OptionValues } from "../options/values.ts";
import { labelFieldsOf } from "./quantities.ts";

/** What an engine needs to work a tile out from a sink's rows. */
export interface TileSpec {
  show: TileKind;
  /** The board chose the kind, so rows that don't suit it are shown as a table. */
  isAutomatic: boolean;
  /** Null takes the first field that holds a quantity. */
  value: string[] | null;
  /** The fields that hold a row's time or key, and so no quantity. */
  labelFields: string[];
  /** "text" is the first field that holds some. Null puts all rows together. */
  by: string[] | "key" | "text" | null;
  time: string[] | null;
  combine: Combination | null;
  /** The combination that is true to how the value was made, as a sum is to counts. */
  natural: Combination | null;
  lowestFirst: boolean;
  limit: number;
  /** Set if the rows are the results of windows. */
  windows: TileWindows | null;
}

export interface TileWindows {
  /** The fields with the bounds, as epoch milliseconds or ISO 8601 text. With a size, one is enough. */
  start: string | null;
  end: string | null;
  sizeMs: number | null;
  /** From one window to the next, if all keys have the same windows and close them together. */
  stepMs: number | null;
  /** A row replaces the earlier ones of its key and window. */
  updates: boolean;
  graceMs: number;
}

export interface Tile extends Pick<TileSettings, "columns" | "unit" | "decimals"> {
  /** The sink's id. */
  node: string;
  title: string;
  spec: TileSpec;
  /** Why its numbers may be wrong whatever the rows are, and the remedy. */
  caution: string | null;
}

const naturalCombinations: Partial<Record<AggregateFunction, Combination>> = {
  count: "sum",
  sum: "sum",
  sumOrNull: "sum",
  min: "min",
  max: "max",
};

const unset: Omit<TileSettings, "show"> = {
  title: null,
  value: null,
  by: null,
  time: null,
  combine: null,
  order: null,
  columns: [],
  limit: null,
  unit: null,
  decimals: null,
};

/** The tiles of a topology's board, in the order of the document. They are no part of its plan, and so of no state. */
export function boardOf(topology: Topology, plan: Plan): Tile[] {
  const sinks = new Map(nodesOfType(plan, "sink").map((sink) => [sink.id, sink]));
  const [originOf, outdated] = [originsIn(plan), outdatedRowsIn(plan)];
  return resolveTopology(topology).nodes.flatMap(({ id, config }) => {
    const sink = sinks.get(id);
    if (sink?.connector.kind !== "table") return [];
    const origin = originOf(sink);
    const written = readTiles(new OptionValues(tableSink.options, config, false), () => {});
    const labelFields = labelFieldsOf(plan, origin);
    const fault = outdated.get(id);
    const caution = fault ? `${fault.message} ${fault.remedy}` : null;
    return (written ?? [{ ...unset, show: kindFor(origin), title: sink.label }]).map((settings) => ({
      ...tileOf(sink, origin, settings, { isAutomatic: !written, labelFields }),
      caution,
    }));
  });
}

/** Whether someone has set tiles up for this node. It takes any config, however wrong. */
export function hasTiles({ config }: TopologyNode): boolean {
  return Array.isArray(config.tiles) && config.tiles.length > 0;
}

/** Whether a node has tiles, of its own or of the board's choice. */
export function isOnBoard(node: TopologyNode): boolean {
  return node.config.connector === "table" && (hasTiles(node) || !Array.isArray(node.config.tiles));
}

function kindFor(origin: Origin | null): TileKind {
  if (origin === null) return "table";
  const { node, aggregates } = origin;
  if (windowsOf(origin)?.stepMs && aggregates.length > 0) return "line";
  if (node.gives !== "table") return "table";
  if (rankingOf(origin)) return "ranking";
  if (aggregates.length === 0) return "table";
  return "groupFields" in node && node.groupFields?.length === 0 ? "figure" : "ranking";
}

function windowsOf(origin: Origin): TileWindows | null {
  const found = boundsOf(origin);
  if (!found) return null;
  const { window: node, ...bounds } = found;
  const updates = node.emit === "updates";
  // Under a new key, nothing says which earlier row an update replaces.
  if (updates && !origin.keepsKeys) return null;
  const stepMs = node.kind === "tumbling" ? node.sizeMs : node.kind === "hopping" ? node.advanceMs : null;
  return { ...bounds, stepMs: node.clock === "key" ? null : stepMs, updates, graceMs: node.graceMs };
}

/** The order of a top, if that is by a field which the sink gets. */
function rankingOf({ node, nameOf, steps }: Origin): { value: string[]; lowestFirst: boolean } | null {
  const [first] = "orderBy" in node ? node.orderBy : [];
  const value = first && pathOf(first.by.ast);
  // A value that was built anew may have no text left to name the places by.
  if (steps.some(({ passThrough }) => passThrough.kind === "edit" && passThrough.replacesValue)) return null;
  return first && value && nameOf(value[0] ?? "") === value[0]
    ? { value, lowestFirst: !first.descending }
    : null;
}

/** The key of named groups is a list in JSON, which makes a poor label. */
function usualBy(origin: Origin | null, show: TileKind): TileSpec["by"] {
  if (origin === null) return "key";
  const { node, nameOf } = origin;
  if (flowOf(node).makesRowKeys) return "text";
  if (show === "table" || !origin.keepsKeys || !("groupFields" in node) || !node.groupFields) return "key";
  const [only, second] = groupNames(node);
  if (only === undefined) return show === "line" ? null : "key";
  const name = second === undefined ? nameOf(only) : null;
  return name === null ? "key" : [name];
}

function tileOf(
  sink: SinkPlan,
  origin: Origin | null,
  settings: TileSettings,
  given: Pick<TileSpec, "isAutomatic" | "labelFields">,
): Omit<Tile, "caution"> {
  const { show, combine, order, columns, unit, decimals } = settings;
  const ranking = origin && rankingOf(origin);
  const aggregates = origin?.aggregates ?? [];
  const first = aggregates.find(({ fn }) => naturalCombinations[fn]) ?? aggregates[0];
  const value = settings.value ?? ranking?.value ?? (first && show !== "table" ? [first.as] : null);
  const made = aggregates.find(({ as }) => value?.length === 1 && as === value[0]);
  const isWhole = show === "figure" || (show === "line" && combine !== null);
  const spec: TileSpec = {
    show,
    ...given,
    value,
    by: settings.by ?? (isWhole ? null : usualBy(origin, show)),
    time: settings.time,
    combine: combine ?? (show === "figure" && value === null ? "count" : null),
    natural: (made && naturalCombinations[made.fn]) ?? null,
    lowestFirst: order ? order === "lowest" : settings.value === null && ranking?.lowestFirst === true,
    limit: settings.limit ?? (show === "bars" ? 20 : 10),
    windows: origin && windowsOf(origin),
  };
  const title = settings.title ?? (show === "table" ? null : value?.join(".")) ?? sink.label;
  return { node: sink.id, title, spec, columns, unit, decimals };
}
