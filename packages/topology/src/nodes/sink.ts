import type { ConnectorSinkPlan } from "../connectors/index.ts";
import { sinkConnectorOf, sinkConnectors } from "../connectors/index.ts";
import { connectorOptions, findConnector, summarizeConnector } from "../definitions/connector.ts";
import { sameKind } from "../definitions/kinds.ts";
import type { NodeDefinition } from "../definitions/node.ts";
import { fieldsUnchanged } from "../definitions/node.ts";
import { defaultInput, droppedPort } from "../definitions/ports.ts";

export interface SinkSettings {
  type: "sink";
  connector: ConnectorSinkPlan;
}

/** Whether a node is a sink whose records wait in its state. */
export function hasOutbox(node: { type: string } | SinkSettings): boolean {
  return node.type === "sink" && "connector" in node && sinkConnectorOf(node.connector).hasOutbox;
}

export const sink: NodeDefinition<SinkSettings> = {
  label: "Sink",
  help: "Sends records out.",
  options: connectorOptions(sinkConnectors, "Where the records go."),
  presets: Object.entries(sinkConnectors).map(([connector, { label, help, starter }]) => ({
    id: `${connector}Sink`,
    group: "Sinks",
    label: `${label} sink`,
    help,
    config: { connector, ...starter },
  })),
  inputs: [defaultInput],
  outputs: (config) => (findConnector(sinkConnectors, config)?.delivers === false ? [] : [droppedPort]),
  hasExclusiveOutputs: () => true,
  kinds: sameKind,
  summarize: (config) => summarizeConnector(sinkConnectors, config),
  read(values, report, kindAt) {
    const connector = sinkConnectorOf({ kind: values.text("connector") }).read(values, report);
    if (kindAt(defaultInput) === "table") sinkConnectorOf(connector).checkTable?.(connector, report);
    return { type: "sink", connector };
  },
  expressions: ({ connector }) => sinkConnectorOf(connector).expressions(connector),
  flow: () => ({
    keyedInputs: [],
    resultKey: { from: "record" },
    clock: null,
    passThrough: null,
    aggregates: null,
  }),
  fields: fieldsUnchanged,
  state: {
    name: "its output so far",
    identity: ({ connector }) => sinkConnectorOf(connector).identity(connector),
    adaptsTo: [],
    forgetsAt: () => Infinity,
  },
  check: ({ connector }, context, report) => sinkConnectorOf(connector).check(connector, context, report),
  findings: () => [],
};
