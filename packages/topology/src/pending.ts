// Signatures whose implementations are about to replace this file.
import type { NodeType, Topology, TopologyEdge, TopologyNode } from "./document/topology.ts";
import type { Expression } from "./expressions/ast.ts";
import type { Json, JsonObject } from "./json/json.ts";
import type { NodeDescription, Preset } from "./nodes/definition.ts";
import type { Option } from "./options/option.ts";
import type { Plan } from "./plan.ts";
import type { TimeGuesses, TimeOptions } from "./time/options.ts";
import type { Problem } from "./validation/problem.ts";

const pending = (): never => {
  throw new Error("Not implemented");
};

/** `topology` is null when the document is too broken to be drawn; `plan` is null when there is an error. */
export interface CheckResult {
  topology: Topology | null;
  problems: Problem[];
  plan: Plan | null;
}
export const checkTopology: (document: unknown) => CheckResult = pending;
export const loadTopology: (text: string) => CheckResult = pending;
export const serializeTopology: (topology: Topology) => string = pending;
/** For `--input`: points sources (by id) at files, keeping their key and time options. Check the result. */
export const withInputs: (topology: Topology, paths: ReadonlyMap<string, string>) => Topology = pending;
export const canConnect: (
  topology: Topology,
  edge: TopologyEdge,
) => { ok: true } | { ok: false; reason: string } = pending;

export const nodeDefinitions = {} as Record<NodeType, NodeDescription>;
export const presets: Preset[] = [];
/** The options that apply to a config (or to a row), for a form to show. */
export const activeOptions: (options: readonly Option[], config: JsonObject) => Option[] = pending;
/** Sets one option (undefined removes it), and removes those that no longer apply. */
export const withOption: (
  options: readonly Option[],
  config: JsonObject,
  name: string,
  value: Json | undefined,
) => JsonObject = pending;
export const portsOf: (node: TopologyNode) => { inputs: readonly string[]; outputs: string[] } = pending;
export const summarizeNode: (node: TopologyNode) => string = pending;

/** How compiled expressions read a record of the caller's own type. */
export interface RecordAccess<R> {
  /** Called once per field at compile time. The reader gives null for a missing field. */
  field(name: string): (record: R) => Json;
  value: (record: R) => Json;
  key: (record: R) => string | null;
  time: (record: R) => number | null;
  headers: (record: R) => Json;
  partition: (record: R) => Json;
  offset: (record: R) => Json;
}
export const compileExpression: <R>(expression: Expression, access: RecordAccess<R>) => (record: R) => Json =
  pending;
export const compileCondition: <R>(
  expression: Expression,
  access: RecordAccess<R>,
) => (record: R) => boolean = pending;
export const compileKey: <R>(
  expression: Expression,
  access: RecordAccess<R>,
) => (record: R) => string | null = pending;
export const toKey: (value: Json) => string | null = pending;

export const parseDuration: (value: unknown) => number | null = pending;
/** "1h30m" */
export const formatDuration: (ms: number) => string = pending;
/** "1 h 30 min" */
export const describeDuration: (ms: number) => string = pending;

export interface TimeReader {
  /** Epoch milliseconds, or NaN for a time that is missing, unreadable or negative. */
  read(value: Json): number;
  /** Why `read` gave NaN. */
  explain(value: Json): string;
  /** Looks ahead at a value, to settle whether day or month comes first. */
  learn(value: Json): void;
  /** True while dates were seen that could be read both ways, and none that settles it. */
  readonly ambiguous: boolean;
  readonly guesses: TimeGuesses;
}
export const createTimeReader: (options: TimeOptions, saved?: TimeGuesses) => TimeReader = pending;
/** The bounds, from local midnight to local midnight, of the window that holds a time. */
export const localDayWindows: (
  timeZone: string,
  sizeMs: number,
) => (time: number) => { start: number; end: number } = pending;

export interface StateChange {
  node: string;
  outcome: "kept" | "reset" | "new" | "removed";
  reason: string;
}
export const compareState: (deployed: Plan, next: Plan) => StateChange[] = pending;
export interface TopologyChange {
  kind: "added" | "removed" | "changed";
  node?: string;
  edge?: string;
  field?: string;
  before?: Json;
  after?: Json;
  description: string;
}
export const compareTopologies: (before: Topology, after: Topology) => TopologyChange[] = pending;
