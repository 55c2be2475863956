import type { FieldScope } from "../expressions/shapes/expression-shape.ts";
import type { Shape } from "../expressions/shapes/shape.ts";
import type { Expression } from "../expressions/syntax/ast.ts";
import type { Option } from "../options/option.ts";
import type { OptionValues } from "../options/values.ts";
import type { CounterLookup } from "../problems/counters.ts";
import type { Report } from "../problems/problem.ts";
import type { Finding } from "../problems/surprise.ts";
import type { JsonObject } from "../values/json/json.ts";
import type { FieldUse } from "./field-use.ts";
import type { Flow } from "./flow.ts";
import type { KindAt, KindRules } from "./kinds.ts";
import type { Placement } from "./placement.ts";

/** An entry in the palette, with the config that a new node starts from. */
export interface NodePreset {
  /** Also the stem of a new node's id. */
  id: string;
  group: "Sources" | "Transform" | "Windows" | "Tables" | "Joins" | "Sinks";
  label: string;
  help: string;
  config: JsonObject;
}

/** What the palette, the card and the form show. Each function takes any config, however wrong. */
export interface NodeDescription {
  label: string;
  help: string;
  options: readonly Option[];
  presets: readonly NodePreset[];
  /** A node with several needs them all connected. */
  inputs: readonly string[];
  /** With `dropped` last. */
  outputs(config: JsonObject): string[];
  /** Whether a record leaves by at most one output, so that paths which meet again don't copy it. */
  hasExclusiveOutputs(config: JsonObject): boolean;
  kinds: KindRules;
  /** The sentence on the node's card. */
  summarize(config: JsonObject): string;
}

/** All that is known of a node type outside the engines. No member is optional, so that none can be forgotten. */
export interface NodeDefinition<Settings> extends NodeDescription {
  /** Reads options that have each passed their own check, and reports what is wrong between them. */
  read(values: OptionValues, report: Report, kindAt: KindAt): Settings;
  /** The expressions that it works out on its input. */
  expressions(settings: Settings): (Expression | null)[];
  flow(settings: Settings): Flow;
  fields: FieldRules<Settings>;
  /** Null for a node that keeps none. */
  state: StateRules<Settings> | null;
  /** Reports what is wrong with it in its place in the graph, and settles any default that depends on that place. */
  check(node: Settings & Placement, context: GraphContext, report: Report): void;
  /** Puts into words what the engines have counted for it, besides the surprises of its expressions. */
  findings(node: Settings & Placement, counters: CounterLookup, inputEnded: boolean): Finding[];
}

export interface FieldRules<Settings> {
  /** The shape of its results. Takes any config, however wrong. */
  infer(config: JsonObject, context: ShapeContext): Shape;
  /** For a node that has a condition on pairs: the shape of those, which its results need not have. */
  inferPair?(config: JsonObject, context: ShapeContext): Shape;
  /** What it needs of its input, besides its own expressions, to give what is read `downstream`. */
  needs(settings: Settings, downstream: FieldUse): FieldUse;
}

/** `value` is the shape of all its input. */
export interface ShapeContext extends FieldScope {
  input(port: string): Shape;
  /** That of the values which it was seen to give, if there is a sample of them. */
  sampled(): Shape;
}

/** For a node that leaves values as they are. */
export const fieldsUnchanged: FieldRules<unknown> = {
  infer: (_, { value }) => value,
  needs: (_, downstream) => downstream,
};

export interface StateRules<Settings> {
  /** As in "It keeps its windows." */
  name: string;
  /** The settings that give its state a meaning, by option name. They go into stored fingerprints. */
  identity(node: Settings & Placement): Record<string, unknown>;
  /** Those of them that may change all the same, as the engines fit the state to them. A `lower` number may only fall. */
  adaptsTo: readonly (string | { lower: string })[];
  /**
   * The watermark from which an event of this time has no bearing on its state any more, which tells how far a rebuild
   * must read back. Infinity if it always may have.
   */
  forgetsAt(settings: Settings, time: number): number;
}

export interface GraphContext {
  /** The node's options as they are written. */
  config: JsonObject;
  /** What is in front of all its inputs, or of one. */
  upstream(port?: string): Upstream;
  /** Whether its port `dropped` leads anywhere but to sinks that only show a few records. */
  keepsDropped(): boolean;
}

export interface Upstream {
  sources: UpstreamSource[];
  /** Those of them that the records' timestamps come from. */
  timedBy: UpstreamSource[];
  /** The ids of the nearest nodes with a clock, if they give a result again whenever it changes. */
  updatedBy: string[];
}

export interface UpstreamSource {
  id: string;
  timeZone: string;
  /** Its records get the wall clock, though they happened at some other time. */
  isUntimed: boolean;
  /** It waits for more records until it is stopped. */
  isEndless: boolean;
}
