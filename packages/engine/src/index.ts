import type { Plan } from "@casement/topology";
import type { Engine, EngineOptions } from "./api/engine.ts";

export * from "./api/checkpoint.ts";
export type * from "./api/engine.ts";
export type * from "./api/input.ts";
export * from "./api/inspection.ts";
export type * from "./api/output.ts";
export type * from "./api/window-inspection.ts";
export { MAX_DEPTH } from "./decoding/tokens.ts";
export * from "./sample.ts";

export function createEngine(_plan: Plan, _options: EngineOptions = {}): Engine {
  throw new Error("The engine has no operators yet.");
}
