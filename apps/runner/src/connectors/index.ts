import type { Connector } from "./types.ts";

/** By the name in a node's `connector`. Each is loaded when first used, so a file run never loads Kafka. */
export const connectors: Record<string, () => Promise<Connector>> = {
  file: async () => (await import("./file/index.ts")).fileConnector,
  generator: async () => (await import("./generator/index.ts")).generatorConnector,
  kafka: async () => (await import("./kafka/index.ts")).kafkaConnector,
  http: async () => (await import("./http/index.ts")).httpConnector,
};
