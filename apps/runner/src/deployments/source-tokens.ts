import { createHmac } from "node:crypto";
import type { Deployment } from "./deployment.ts";
import { newSourceSecret } from "./record.ts";

/** The token that lets a program post to one HTTP source, and do nothing else. It outlasts redeploys. */
export function sourceToken(deployment: Deployment, node: string): string {
  return createHmac("sha256", deployment.record.sourceSecret).update(node).digest("base64url");
}

/** Every token of the deployment's sources stops working. */
export function renewSourceTokens(deployment: Deployment): void {
  deployment.update({ sourceSecret: newSourceSecret() });
}

export function sourcePath(id: string, node: string): string {
  return `/api/v1/deployments/${id}/sources/${encodeURIComponent(node)}`;
}
