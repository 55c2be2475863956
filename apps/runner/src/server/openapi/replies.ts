// The JSON that routes reply with. `npm run generate -w apps/runner` writes replies.generated.json from these types.

import type { ScriptAnswer } from "@casement/engine";
import type { Json, Topology } from "@casement/topology";
import type { ConnectionTest } from "../../connectors/api/connection.ts";
import type { SkipOutcome, TaskSettings } from "../../connectors/api/tasks.ts";
import type { ConnectionView } from "../../connectors/connections.ts";
import type { DeployReply } from "../../control/deployments/deploy-document.ts";
import type { SourceAddress } from "../../control/deployments/lifecycle/source-tokens.ts";
import type { DeploymentStatus } from "../../control/deployments/status/status.ts";
import type { RecordsPage } from "../../control/reruns/trace-job.ts";
import type { AuditPage } from "../../control/store/audit-log.ts";
import type { FileInfo } from "../../control/store/files.ts";
import type { Version, VersionSummary } from "../../control/store/versions.ts";
import type { VersionComparison } from "../../engines/interface/comparison.ts";
import type { LettersOverview, LettersPage, SendingTrial } from "../../engines/interface/letters.ts";
import type { SignedInPerson } from "../access/people.ts";
import type { TokenView } from "../access/token-store.ts";
import type { ListedTopology } from "../routes/topologies.ts";

export interface Replies {
  topology: ListedTopology;
  topologies: ListedTopology[];
  document: Topology;
  version: Version;
  versions: VersionSummary[];
  status: DeploymentStatus;
  statuses: DeploymentStatus[];
  deploy: DeployReply;
  comparison: VersionComparison;
  letters: LettersOverview;
  lettersPage: LettersPage;
  trial: SendingTrial;
  request: { request: string };
  records: RecordsPage;
  rows: { rows: { key: string; value: Json }[]; next: string | null; total: number | null };
  logs: Pick<ScriptAnswer, "logs" | "trimmed">;
  source: SourceAddress;
  accepted: { accepted: number };
  skip: { outcome: SkipOutcome };
  taskSettings: TaskSettings;
  connection: ConnectionView;
  connections: ConnectionView[];
  connectionTest: ConnectionTest;
  tokens: { tokens: TokenView[]; fileProblem: string | null };
  people: SignedInPerson[];
  audit: AuditPage;
  file: FileInfo;
  files: FileInfo[];
}
