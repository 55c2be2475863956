import type { EngineName } from "@casement/topology";
import { kafkaStreamsEngine } from "../streams/deploy/engine.ts";
import { builtinEngine } from "./child-process.ts";
import type { DeploymentEngine } from "./instance.ts";

export type Engines = Partial<Record<EngineName, DeploymentEngine>>;

export const engines: Engines = {
  builtin: builtinEngine(),
  "kafka-streams": kafkaStreamsEngine,
};
