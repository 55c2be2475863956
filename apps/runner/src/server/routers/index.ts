import { accessRouter } from "./access.ts";
import { componentsRouter } from "./components.ts";
import { connectionsRouter } from "./connections.ts";
import { deploymentsRouter } from "./deployments.ts";
import { filesRouter } from "./files.ts";
import { lettersRouter } from "./letters.ts";
import { rerunsRouter } from "./reruns.ts";
import { samplesRouter } from "./samples.ts";
import { streamsRouter } from "./streams.ts";
import { topologiesRouter } from "./topologies.ts";
import { router } from "./trpc.ts";
import { versionsRouter } from "./versions.ts";

export const appRouter = router({
  topologies: topologiesRouter,
  versions: versionsRouter,
  deployments: deploymentsRouter,
  reruns: rerunsRouter,
  letters: lettersRouter,
  samples: samplesRouter,
  files: filesRouter,
  components: componentsRouter,
  connections: connectionsRouter,
  streams: streamsRouter,
  access: accessRouter,
});

export type AppRouter = typeof appRouter;

export type { SampleRecord } from "@casement/engine";
export type { ConnectionTest, SecretInput, SecretView } from "../../connectors/api/connection.ts";
export type { Note } from "../../connectors/api/context.ts";
export type { Hold, StuckKey, TaskSettings, TaskStatus } from "../../connectors/api/tasks.ts";
export type { ConnectionInput, ConnectionView } from "../../connectors/connections.ts";
export type { OutsideSink } from "../../control/deployments/plans.ts";
export type { Backlog } from "../../control/deployments/review/backlog.ts";
export type { Review } from "../../control/deployments/review/review.ts";
export type { FollowerStatus } from "../../control/deployments/status/follower-status.ts";
export type { DeploymentState, DeploymentStatus } from "../../control/deployments/status/status.ts";
export type { RecordsPage } from "../../control/reruns/trace-job.ts";
export type { SourceSample } from "../../control/samples/sample.ts";
export type { Target } from "../../control/samples/targets.ts";
export type { AuditAction } from "../../control/store/audit-actions.ts";
export type { AuditEntry } from "../../control/store/audit-log.ts";
export type { ComponentSummary } from "../../control/store/components.ts";
export type { FileInfo } from "../../control/store/files.ts";
export type { PinnedSample } from "../../control/store/pinned-samples.ts";
export type { SavedTopology, TopologySummary } from "../../control/store/topologies.ts";
export type { Version, VersionSummary } from "../../control/store/versions.ts";
export type { VersionComparison } from "../../engines/interface/comparison.ts";
export type { Loss } from "../../engines/interface/engine.ts";
export type {
  Cause,
  LettersOverview,
  LettersPage,
  Mending,
  RepeatedDrop,
  RequestOutcome,
  Selection,
  SendingTrial,
} from "../../engines/interface/letters.ts";
export type {
  InstanceState,
  InstanceStatus,
  Rollout,
  StreamsStatus,
} from "../../engines/interface/streams-status.ts";
export type { SignedInPerson } from "../access/people.ts";
export type { Role, User } from "../access/roles.ts";
export type { TokenView } from "../access/token-store.ts";
export type { JavaProject } from "../jobs/java-export.ts";
export type { ConnectionUser } from "../routes/connection-users.ts";
export type { SignInFailure } from "../routes/provider-sign-in.ts";
export type { Session } from "../routes/session.ts";
export type { BoardStatus } from "./board-status.ts";
