import type { Change } from "../store/audit-log.ts";
import type { Review } from "./review/review.ts";
import type { DeployRequest } from "./takeover.ts";

/** What the audit log says of a deploy. `before` and `after` are the versions that ran. */
export function describeDeploy(
  { repeats, promotes, sinksOff }: DeployRequest,
  review: Review,
  before: number | null,
  after: number | null,
): Pick<Change, "action" | "detail"> {
  const isRollback = repeats !== undefined && repeats !== before;
  const parts = [
    after === before ? "Once its rebuild has caught up" : `Version ${after}`,
    isRollback && `back to version ${repeats}`,
    promotes && "from the shadow",
    sinksOff && "with sinks off",
    before !== null && review.startsOver !== null && "with its state reset",
    review.losses.length > 0 && "with an agreed loss",
  ];
  return { action: isRollback ? "rollback" : "deploy", detail: parts.filter(Boolean).join(", ") };
}
