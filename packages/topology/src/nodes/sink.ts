import {
  type Connectors,
  connectorIdentity,
  connectorOptions,
  summarizeConnector,
} from "../connectors/definition.ts";
import { fileSink } from "../connectors/file.ts";
import { httpSink } from "../connectors/http.ts";
import { kafkaSink } from "../connectors/kafka.ts";
import type { ConnectorSinkPlan } from "../connectors/plans.ts";
import { tableSink } from "../connectors/table.ts";
import { defaultInput, droppedPort } from "../document/topology.ts";
import type { SinkSettings } from "../plan.ts";
import type { NodeDefinition } from "./definition.ts";

export const sinkConnectors: Connectors<ConnectorSinkPlan> = {
  table: tableSink,
  file: fileSink,
  kafka: kafkaSink,
  http: httpSink,
};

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
  outputs: (config) => (config.connector === "table" ? [] : [droppedPort]),
  summarize: (config) => summarizeConnector(sinkConnectors, config),
  read: (values, report) => ({
    type: "sink",
    connector: sinkConnectors[values.text<ConnectorSinkPlan["kind"]>("connector")].read(values, report),
  }),
  expressions: ({ connector }) => (connector.kind === "kafka" ? [connector.topicFrom] : []),
  identity: ({ connector }) => connectorIdentity(sinkConnectors, connector),
};
