import { createHmac } from "node:crypto";
import { MAX_INGEST_BYTES } from "../../../platform/limits.ts";
import type { Actor } from "../../store/audit-log.ts";
import { newSourceSecret } from "../stored/record.ts";
import type { Deployment } from "./deployment.ts";

/** The token that lets a program post to one HTTP source, and do nothing else. It outlasts redeploys. */
export function sourceToken(deployment: Deployment, node: string): string {
  return createHmac("sha256", deployment.record.sourceSecret).update(node).digest("base64url");
}

/** Every token of the deployment's sources stops working. */
export function renewSourceTokens(deployment: Deployment, actor: Actor): void {
  deployment.update({ sourceSecret: newSourceSecret() });
  deployment.audit(actor, "source.renew");
}

export interface SourceAddress {
  path: string;
  token: string;
  maxBytes: number;
}

/** Where to post to an HTTP source, and with which token. */
export function describeSource(deployment: Deployment, node: string): SourceAddress {
  // The secret behind the token must be on disk before anyone relies on it.
  if (deployment.version === null) deployment.update({});
  return {
    path: `/api/v1/deployments/${deployment.id}/sources/${encodeURIComponent(node)}`,
    token: sourceToken(deployment, node),
    maxBytes: MAX_INGEST_BYTES,
  };
}
