import { nodesOfType } from "@casement/topology";
import { traitsOf } from "../../../connectors/registry.ts";
import type { Report } from "../../../engines/interface/engine.ts";
import type { Version } from "../../store/versions.ts";
import { checked } from "../plans.ts";
import type { DeploymentState } from "./status.ts";

/** What alerts are judged by. Unlike a status it asks no broker, so it can be read all the time. */
export interface DeploymentHealth extends Pick<Report, "problem" | "metrics" | "lanes" | "tasks"> {
  name: string;
  version: number;
  state: DeploymentState;
  restarts: number;
}

/** Its lanes are only those that can fall behind. */
export function healthOf(
  name: string,
  { number, topology }: Version,
  { report, state, restarts }: { report: Report; state: DeploymentState; restarts: number },
): DeploymentHealth {
  const { plan } = checked(topology);
  const sources = (plan ? nodesOfType(plan, "source") : []).filter(
    (source) => traitsOf(source).canFallBehind,
  );
  const lanes = Object.entries(report.lanes).filter(([source]) => sources.some(({ id }) => id === source));
  return { ...report, name, version: number, state, restarts, lanes: Object.fromEntries(lanes) };
}
