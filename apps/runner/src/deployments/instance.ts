import type { InspectionAnswer, InspectionQuery } from "@casement/engine";
import type { Plan, Topology } from "@casement/topology";
import type { TaskSettings } from "../connectors/http/status.ts";
import type { IngestResult } from "../pipeline/protocol.ts";
import type { PipelineStatus } from "../pipeline/status.ts";
import type { Log } from "../server/log.ts";
import type { Connection } from "../store/connection-schema.ts";
import type { StreamsStatus } from "../streams/deploy/status.ts";

/** A way to run a topology. `engines.ts` lists one for each engine name. */
export interface DeploymentEngine {
  /** Returns at once. Slow work, such as a build, shows in reports with the state "starting". */
  launch(launch: Launch, onReport: (report: Report) => void): Instance;
  /** Answers queries from a stopped deployment's saved state, and reads and writes nothing else. */
  openStopped?(launch: Launch): Instance;
  /** Sentences for the review before a deploy, such as whether it can be a rolling restart. */
  remarks?(deployed: Plan | null, next: Plan): string[];
}

export interface Launch {
  topology: Topology;
  plan: Plan;
  version: number;
  /** The same for every version of this deployment, and unlike that of any other. Letters, digits and dashes. */
  identity: string;
  /** This deployment's own folder, kept across versions. It may not exist yet. */
  stateFolder: string;
  filesFolder: string;
  /** Those that the plan names, with their secrets. */
  connections: Record<string, Connection>;
  /** Forget all state and positions first. It stays set on relaunches until a report has left "starting". */
  reset: boolean;
  /** A trial, which has an `identity` and a `stateFolder` of its own. */
  sinksOff: boolean;
  paused: boolean;
  /** Pause a rolling restart after its first instance. */
  canary: boolean;
  /** By sink id: changes made while it ran. */
  taskSettings: Record<string, Partial<TaskSettings>>;
  log: Log;
}

export interface Report extends PipelineStatus {
  /** Only while a deployment on Kafka Streams is launched. */
  streams?: StreamsStatus;
}

/** One launch of a deployment. Methods fail with a `CasementError`. */
export interface Instance {
  /**
   * Resolves once nothing of it runs any more, with a sentence on how it ended. If its last report was not
   * "failed" and nobody called `stop`, that was a crash, and it is launched again with back-off.
   */
  readonly ended: Promise<string>;
  /** For operators. Null if it has no single process. */
  readonly pid: number | null;
  inspect(query: InspectionQuery): Promise<InspectionAnswer>;
  pause(): Promise<void>;
  resume(): Promise<void>;
  /** Stops in good order, or by force if that takes too long. It resolves after `ended`, and never fails. */
  stop(): Promise<void>;
  /** Takes on a new version without stopping. False if it can't: it is then stopped and launched anew. */
  upgrade?(launch: Launch): Promise<boolean>;
  ingest?(node: string, body: Uint8Array): Promise<IngestResult>;
  configureTasks?(node: string, settings: Partial<TaskSettings>): Promise<TaskSettings>;
}
