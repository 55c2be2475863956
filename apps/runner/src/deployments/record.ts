import { randomBytes } from "node:crypto";
import { join } from "node:path";
import type { TaskSettings } from "../connectors/http/status.ts";
import { readDocument, writeDocument } from "../store/documents.ts";
import type { Report } from "./instance.ts";

/** What the runner must remember of a deployment, to bring it back as it was. */
export interface DeploymentRecord {
  identity: string;
  /** The tokens of its HTTP sources are derived from this. */
  sourceSecret: string;
  /** Null before the first deploy. */
  version: number | null;
  /** The version that the saved state comes from. A trial with sinks off leaves it alone. */
  stateVersion: number | null;
  /** That state's input has ended and its windows are closed, so a new version must start over. */
  inputEnded: boolean;
  wanted: "running" | "paused" | "stopped";
  /** A reset was asked for and has not yet been carried out. */
  resetPending: boolean;
  /** The real state's reset was still pending when a trial took its place. */
  resetOwed?: boolean;
  /** The outside destinations that someone has agreed to write to. */
  confirmed: string[];
  taskSettings: Record<string, Partial<TaskSettings>>;
  /** How far that state had read at the last deploy, for the backlog that the next one shows. */
  lanes: Report["lanes"];
  /** While it is stopped: its last counts, and the problem that stopped it. */
  lastReport: Report | null;
}

export function newRecord(id: string): DeploymentRecord {
  return {
    identity: `${id}-${randomBytes(4).toString("hex")}`,
    sourceSecret: newSourceSecret(),
    version: null,
    stateVersion: null,
    inputEnded: false,
    wanted: "stopped",
    resetPending: false,
    confirmed: [],
    taskSettings: {},
    lanes: {},
    lastReport: null,
  };
}

export function newSourceSecret(): string {
  return randomBytes(32).toString("base64url");
}

export function readRecord(topologyFolder: string): DeploymentRecord | null {
  return readDocument<DeploymentRecord>(join(topologyFolder, "deployment.json"));
}

export function writeRecord(topologyFolder: string, record: DeploymentRecord): void {
  writeDocument(join(topologyFolder, "deployment.json"), record);
}
