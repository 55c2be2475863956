import type { EngineName, Ownership } from "@casement/topology";
import type { Report } from "../../../engines/interface/engine.ts";
import type { PipelineState } from "../../../engines/interface/status.ts";
import type { VersionSummary } from "../../store/versions.ts";
import type { FailedDeploy } from "../stored/record.ts";
import type { Alert } from "./alert.ts";
import type { FollowerStatus } from "./follower-status.ts";

/** A pipeline's states, and two that only its supervisor sees. A fenced copy is "failed", by that problem. */
export type DeploymentState = PipelineState | "stopping" | "restarting";

export interface DeploymentStatus extends Omit<Report, "state">, Ownership {
  /** The topology's id. */
  id: string;
  name: string;
  engine: EngineName;
  version: VersionSummary;
  state: DeploymentState;
  /** When it entered this state. */
  since: number;
  /** Whether inspection queries are answered now. */
  inspectable: boolean;
  /** Whether this version has a tile to show. */
  hasBoard: boolean;
  /** Whether the draft would run differently. Moving a node or changing its label doesn't count. */
  draftDiffers: boolean;
  /** Set until the next deploy, if a later version could not start and this one went on in its place. */
  failedDeploy: FailedDeploy | null;
  /** A version that reads back beside this one, to take over with the state that it would otherwise lose. */
  rebuild: FollowerStatus | null;
  /** A version that runs beside this one with its sinks off, and is compared with it. */
  shadow: FollowerStatus | null;
  /** Crashes since this version was deployed or the runner started. */
  restarts: number;
  /** While "restarting": when it is launched again. */
  retryAt: number | null;
  pid: number | null;
  /** Those that are firing, the most severe first. */
  alerts: Alert[];
}
