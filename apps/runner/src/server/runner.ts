import type { Deployments } from "../deployments/deployments.ts";
import type { Sampler } from "../samples/sampler.ts";
import type { Store } from "../store/store.ts";
import type { Access } from "./access.ts";
import type { Log } from "./log.ts";

/** What routes and procedures work with. */
export interface Runner {
  store: Store;
  deployments: Deployments;
  sampler: Sampler;
  access: Access;
  log: Log;
}
