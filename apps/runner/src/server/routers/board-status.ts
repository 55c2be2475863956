import type { Deployment } from "../../control/deployments/lifecycle/deployment.ts";
import type { DeploymentStatus } from "../../control/deployments/status/status.ts";

export interface BoardStatus
  extends Pick<DeploymentStatus, "name" | "state" | "since" | "inspectable" | "engine"> {
  version: number;
  problem: string | null;
  /** What is wrong with a deployment that runs, such as that it is behind its input. */
  alerts: string[];
  /** When its sources last read a record, or it entered its state if that is later. */
  readAt: number;
  /** By node id: the records or changes that it has had. A tile is asked for again when its sink's count moves. */
  received: Record<string, number>;
}

/** Null before the first deploy. */
export function boardStatus(deployment: Deployment): BoardStatus | null {
  const status = deployment.status();
  if (status === null) return null;
  const { name, state, since, inspectable, engine, metrics } = status;
  return {
    name,
    state,
    since,
    inspectable,
    engine,
    version: status.version.number,
    problem: status.problem?.message ?? null,
    alerts: status.alerts.map(({ message }) => message),
    readAt: Math.max(since, deployment.readAt),
    received: Object.fromEntries(Object.entries(metrics?.nodes ?? {}).map(([id, node]) => [id, node.in])),
  };
}
