import type { EngineName } from "@casement/topology";
import { builtinEngine } from "./child-process.ts";
import type { DeploymentEngine } from "./instance.ts";

export type Engines = Partial<Record<EngineName, DeploymentEngine>>;

export const engines: Engines = {
  builtin: builtinEngine(),
};
