import type { Monitor } from "../control/alerts/monitor.ts";
import type { Deployments } from "../control/deployments/deployments.ts";
import type { AuditLog } from "../control/store/audit-log.ts";
import type { Store } from "../control/store/store.ts";
import type { Log } from "../platform/log.ts";
import type { Workers } from "../platform/workers.ts";
import type { Access } from "./access/access.ts";

/** What routes and procedures work with. */
export interface Runner {
  store: Store;
  deployments: Deployments;
  monitor: Monitor;
  workers: Workers;
  /** For jobs that may take any time, show their progress and can be cancelled. */
  reruns: Workers;
  access: Access;
  audit: AuditLog;
  log: Log;
}
