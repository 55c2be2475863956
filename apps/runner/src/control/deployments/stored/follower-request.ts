import { rmSync } from "node:fs";
import { join } from "node:path";
import type { ParameterValues, Topology } from "@casement/topology";
import type { Backfill, FollowerKind } from "../../../engines/interface/follower.ts";
import { readDocument, writeDocument } from "../../../platform/documents.ts";

/** A version that waits beside the live one. It is on disk, so that the next runner takes it up again. */
export interface FollowerRequest extends Backfill {
  id: string;
  kind: FollowerKind;
  /** The number of the version that it follows. */
  follows: number;
  startedAt: number;
  by: string;
  topology: Topology;
  replacedDefaults?: ParameterValues;
  /** As in `DeployChoices` and `Agreements`. */
  repeats?: number;
  confirmed?: boolean;
  allowLoss?: boolean;
  /** Set if files came with it: the paths of those that differ from the deployment's. */
  changedUploads?: string[];
  /** As in `DeployRequest`. */
  draftRevision?: number;
  /** A deploy starts what was paused before it, but not what was paused since. */
  wasPaused: boolean;
  /** Why it was given up. */
  problem?: string;
}

export function followerFiles(topologyFolder: string) {
  const root = join(topologyFolder, "follower");
  return {
    root,
    request: join(root, "request.json"),
    uploads: join(root, "uploads"),
    work: join(root, "work"),
  };
}

export function readFollowerRequest(topologyFolder: string): FollowerRequest | null {
  return readDocument<FollowerRequest>(followerFiles(topologyFolder).request);
}

export function writeFollowerRequest(topologyFolder: string, request: FollowerRequest): void {
  writeDocument(followerFiles(topologyFolder).request, request);
}

/** The request goes first, so that a crash leaves none without its uploads. */
export function removeFollowerFiles(topologyFolder: string): void {
  const { root, request } = followerFiles(topologyFolder);
  for (const path of [request, root]) rmSync(path, { recursive: true, force: true });
}
