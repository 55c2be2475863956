import type { JsonObject } from "../json/json.ts";
import { onlyWhen } from "../options/config.ts";
import type { Option } from "../options/option.ts";
import type { OptionValues } from "../options/values.ts";
import { textOf } from "../options/words.ts";
import type { Report } from "../validation/problem.ts";

/** One direction of a connector. */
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
}

/** Keyed by kind, so that a forgotten connector fails to compile. */
export type Connectors<Settings extends { kind: string }> = {
  [Kind in Settings["kind"]]: ConnectorDefinition<Extract<Settings, { kind: Kind }>>;
};

type AnyConnectors = Record<string, Omit<ConnectorDefinition<never>, "read">>;

/** The option `connector`, followed by each connector's own. */
export function connectorOptions(connectors: AnyConnectors, help: string): Option[] {
  const entries = Object.entries(connectors);
  const choices = entries.map(([value, { label, help }]) => ({ value, label, help }));
  return [
    { name: "connector", label: "Connector", help, control: "choice", choices, required: true },
    ...entries.flatMap(([kind, { options }]) => onlyWhen({ connector: [kind] }, options)),
  ];
}

export function summarizeConnector(connectors: AnyConnectors, config: JsonObject): string {
  const kind = textOf(config, "connector");
  return (
    (Object.hasOwn(connectors, kind) ? connectors[kind]?.summarize(config) : null) ?? "Choose a connector"
  );
}

export function connectorIdentity<Settings extends { kind: string }>(
  connectors: Connectors<Settings>,
  settings: Settings,
): JsonObject {
  const definition: ConnectorDefinition<Settings> = connectors[settings.kind as Settings["kind"]];
  return definition.identity(settings);
}
