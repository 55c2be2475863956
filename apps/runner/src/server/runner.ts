import type { Deployments } from "../deployments/deployments.ts";
import type { Store } from "../store/store.ts";
import type { Access } from "./access.ts";
import type { Log } from "./log.ts";

/** What routes and procedures work with. */
export interface Runner {
  store: Store;
  deployments: Deployments;
  access: Access;
  log: Log;
}
