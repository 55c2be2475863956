import type { AggregateFunction } from "../aggregates/functions.ts";
import { tableSink } from "../connectors/table/sink.ts";
import { type Combination, readTiles, type TileKind, type TileSettings } from "../connectors/table/tiles.ts";
import { pathOf } from "../expressions/syntax/ast.ts";
import { resolveTopology } from "../model/parameters.ts";
import { nodesOfType, type Plan, type SinkPlan } from "../model/plan.ts";
import type { Topology, TopologyNode } from "../model/topology.ts";
import { flowOf } from "../nodes/index.ts";
import { OptionValues } from "../options/values.ts";
import { type Origin, originOf } from "./origin.ts";

/** What an engine needs to work a tile out from a sink's rows. */
export interface TileSpec {
  show: TileKind;
  /** The board chose the kind, so rows that don't suit it are shown as a table. */
  isAutomatic: boolean;
  /** Null takes the first field that holds a number. */
  value: string[] | null;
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
  return resolveTopology(topology).nodes.flatMap(({ id, config }) => {
    const sink = sinks.get(id);
    if (sink?.connector.kind !== "table") return [];
    const origin = originOf(plan, sink);
    const written = readTiles(new OptionValues(tableSink.options, config, false), () => {});
    if (written) return written.map((settings) => tileOf(sink, origin, settings, false));
    return tileOf(sink, origin, { ...unset, show: kindFor(origin), title: sink.label }, true);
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

function windowsOf({ node, keeps, keepsKeys }: Origin): TileWindows | null {
  if (!("emit" in node && "retentionMs" in node && keeps("windowStart") && keeps("windowEnd"))) return null;
  const updates = node.emit === "updates";
  // Under a new key, nothing says which earlier row an update replaces.
  if (updates && !keepsKeys) return null;
  const stepMs = node.kind === "tumbling" ? node.sizeMs : node.kind === "hopping" ? node.advanceMs : null;
  return { stepMs: node.clock === "key" ? null : stepMs, updates, graceMs: node.graceMs };
}

/** The order of a top, if that is by a field which the sink gets. */
function rankingOf({ node, keeps }: Origin): { value: string[]; lowestFirst: boolean } | null {
  const [first] = "orderBy" in node ? node.orderBy : [];
  const value = first && pathOf(first.by.ast);
  return first && value && keeps(value[0] ?? "") ? { value, lowestFirst: !first.descending } : null;
}

function tileOf(sink: SinkPlan, origin: Origin | null, settings: TileSettings, isAutomatic: boolean): Tile {
  const { show, combine, order, columns, unit, decimals } = settings;
  const ranking = origin && rankingOf(origin);
  const aggregates = origin?.aggregates ?? [];
  const first = aggregates.find(({ fn }) => naturalCombinations[fn]) ?? aggregates[0];
  const value = settings.value ?? ranking?.value ?? (first && show !== "table" ? [first.as] : null);
  const made = aggregates.find(({ as }) => value?.length === 1 && as === value[0]);
  const isWhole = show === "figure" || (show === "line" && combine !== null);
  const usualBy = origin && flowOf(origin.node).makesRowKeys ? "text" : "key";
  const spec: TileSpec = {
    show,
    isAutomatic,
    value,
    by: settings.by ?? (isWhole ? null : usualBy),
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
