import { resolve } from "node:path";
import { checkTopology, nodesOfType, type Plan } from "@casement/topology";
import type { FileStore } from "../store/files.ts";
import type { Deployment } from "./deployment.ts";

type End = "source" | "sink";

export function filesOf(plan: Plan, end: End): { node: string; path: string }[] {
  return nodesOfType(plan, end).flatMap(({ id, connector }) =>
    connector.kind === "file" ? [{ node: id, path: connector.path }] : [],
  );
}

/** The name of a deployment among these whose source reads the file, or whose sink writes it. */
export function findFileUser(
  files: FileStore,
  deployments: Deployment[],
  end: End,
  path: string,
): string | undefined {
  const isSame = (other: { path: string }) =>
    resolve(files.folder, other.path) === resolve(files.folder, path);
  return deployments
    .flatMap(({ version }) => (version && !(end === "sink" && version.sinksOff) ? [version] : []))
    .map(({ topology }) => checkTopology(topology).plan)
    .find((plan) => plan !== null && filesOf(plan, end).some(isSame))?.name;
}
