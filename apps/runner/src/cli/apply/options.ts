import type { DeployOptions } from "../remote/deploy.ts";

/** The flags of `casement apply`. */
export interface ApplyOptions
  extends Omit<DeployOptions, "id" | "name" | "from" | "to" | "sinksOff" | "reset" | "shadow" | "separate"> {
  group: string;
  prune?: boolean;
  takeOver?: boolean;
  /** New names, by the old name or the id. */
  rename?: ReadonlyMap<string, string>;
}
