import type { Expression } from "../expressions/syntax/ast.ts";
import { onlyWhen } from "../options/config.ts";
import type { Option } from "../options/option.ts";
import type { OptionValues } from "../options/values.ts";
import { textOf } from "../options/words.ts";
import type { Report } from "../problems/problem.ts";
import type { Json, JsonObject } from "../values/json/json.ts";
import type { StreamKind } from "./kinds.ts";
import type { GraphContext } from "./node.ts";

/** What sources and sinks have alike. No member is optional, so that none can be forgotten. */
export interface ConnectorDefinition<Settings> {
  label: string;
  help: string;
  options: readonly Option[];
  /** The options that a new node starts with. */
  starter: JsonObject;
  summarize(config: JsonObject): string;
  read(values: OptionValues, report: Report): Settings;
  /** The settings that give its saved position or output a meaning, by option name. */
  identity(settings: Settings): JsonObject;
  /** What it reads or writes, if another node could name the same. */
  location(settings: Settings): DataLocation | null;
  /** What becomes of its records after a crash, in a sentence or two for the manual. */
  guarantee: string;
  /** Unless it can be deployed there: whether `casement run` can stand in for it, and what to use in its place. */
  kafkaStreams: "deploy" | { inRun: boolean; instead: string };
}

export type DataLocation =
  { file: string } | { connection: string; topic: string } | { connection: string; table: string };

export interface SourceConnector<Settings> extends ConnectorDefinition<Settings> {
  /** For a table, each record sets or deletes the row under its key. Takes any config, however wrong. */
  gives(config: JsonObject): StreamKind;
  /** Its records' keys and times are not the user's to choose, so the options for them don't apply. */
  fixesKeyAndTime: boolean;
  /** It begins with all rows of a table, which are there before any event, whatever its time. */
  startsWithSnapshot: boolean;
  /** It waits for more records until it is stopped. */
  isEndless(settings: Settings): boolean;
  /** Whether records come with a key. */
  hasKeys: boolean;
  /**
   * The time of a record whose source sets none: one that came with it, one that we made up, that of its arrival
   * as it happens, or none that means anything.
   */
  times: "recorded" | "generated" | "arrival" | "none";
  /** Whether field names match in any letter case, as those of a CSV do. Takes any config, however wrong. */
  ignoresCase(config: JsonObject): boolean;
  /** For `--input`: the options that a file source at `path` needs to read the same records. */
  asFile(config: JsonObject, path: string): JsonObject;
  /** Its settings without those that only write down what was guessed when its position was saved. */
  withoutPinnedGuesses(settings: Settings, saved: SavedPosition): Settings;
  /** A sentence on what else changes with the node's id. */
  onRename: string | null;
}

export interface SavedPosition {
  hint: Json;
  /** The options of `identity` that were set then. */
  options: string[];
}

export interface SinkConnector<Settings> extends ConnectorDefinition<Settings> {
  /** False for one that only shows some records. Such a sink can't fail, and has no port `dropped`. */
  delivers: boolean;
  /** Whether records wait in its state until the other system has taken them. On Kafka Streams it then has a store. */
  hasOutbox: boolean;
  /**
   * How it writes a table's change: as a record with the key, and null for a delete; as a value that holds both; or as
   * that record together with the row before. A sink of the last kind places the key itself.
   */
  writesChanges: "records" | "key-and-value" | "before-and-after";
  /** Where it writes, and in what form. After an edit of this, a table is sent whole, as no row has got there yet. */
  destination(settings: Settings): Json;
  expressions(settings: Settings): (Expression | null)[];
  /** The connection whose transactions make it exactly once. A checkpoint is committed on only one. */
  transactionOn(settings: Settings): string | null;
  /** If keys are not written: what holds the values, as in "A file holds only values". */
  omitsKeys(settings: Settings): string | null;
  /** Reports the settings that are only for events. It is called if the sink takes a table. */
  checkTable?(settings: Settings, report: Report): void;
  /** Reports what is wrong with it in its place in the graph. */
  check(settings: Settings, context: GraphContext, report: Report): void;
}

/** The settings that any of some connectors reads. */
export type SettingsOfConnectors<All extends Record<string, ConnectorDefinition<unknown>>> = ReturnType<
  All[keyof All]["read"]
>;

type AnyConnectors = Record<string, ConnectorDefinition<unknown>>;

/** The option `connector`, followed by each connector's own. */
export function connectorOptions(connectors: AnyConnectors, help: string): Option[] {
  const entries = Object.entries(connectors);
  const choices = entries.map(([value, { label, help }]) => ({ value, label, help }));
  return [
    { name: "connector", label: "Connector", help, control: "choice", choices, required: true },
    ...entries.flatMap(([kind, { options }]) => onlyWhen({ connector: [kind] }, options)),
  ];
}

/** The connector that a config names, which may be half filled in. */
export function findConnector<All extends AnyConnectors>(
  connectors: All,
  config: JsonObject,
): All[keyof All] | undefined {
  const kind = textOf(config, "connector");
  return Object.hasOwn(connectors, kind) ? connectors[kind as keyof All] : undefined;
}

export function summarizeConnector(connectors: AnyConnectors, config: JsonObject): string {
  return findConnector(connectors, config)?.summarize(config) ?? "Choose a connector";
}
