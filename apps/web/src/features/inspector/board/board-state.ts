import type { BoardStatus, DeploymentState } from "@casement/runner/api";
import type { NoticeTone } from "../../../widgets/index.ts";
import { formatRoughly, formatTime, MINUTE } from "../../../widgets/text/time.ts";

/** What the page knows of its deployment, and since when. Times are the browser's. */
export interface Watched {
  status: BoardStatus;
  /** When the runner went out of reach, or stopped giving this deployment's status. */
  lostAt: number | null;
  /** Why it stopped giving it. */
  error: string | null;
  /** When the deployment last read a record, or else began to run. */
  readAt: number;
}

export interface BoardState {
  label: string;
  tone: NoticeTone;
  /** For the banner. */
  message: string | null;
  /** The numbers have stopped following the input. */
  isHalted: boolean;
}

const QUIET_AFTER_MS = MINUTE;

const halts: Partial<Record<DeploymentState, [label: string, tone: NoticeTone, sentence: string]>> = {
  starting: ["Starting", "neutral", "The deployment began to start"],
  paused: ["Paused", "warning", "The deployment was paused"],
  outage: ["Outage", "warning", "The deployment began to wait for another system"],
  restarting: ["Restarting", "error", "The deployment crashed"],
  stopping: ["Stopping", "warning", "The deployment was told to stop"],
  stopped: ["Stopped", "warning", "The deployment was stopped"],
  failed: ["Failed", "error", "The deployment failed"],
};

/** What the page sees happen is timed by its own clock. Of the time before, only the runner knows. */
export function readAtOf(
  status: BoardStatus | null,
  last: Pick<Watched, "lostAt" | "readAt"> & { status?: BoardStatus | null },
  nowMs: number,
): number {
  if (!status) return nowMs;
  if (!last.status || last.lostAt !== null) return Math.min(nowMs, status.readAt);
  return status.readAt === last.status.readAt ? last.readAt : nowMs;
}

/** "Live" only while nothing is known that says otherwise. */
export function boardState(
  { status, lostAt, error, readAt }: Watched,
  nowMs: number,
  zone: string,
): BoardState {
  const at = (time: number): string => formatTime(Math.floor(time / 1000) * 1000, zone);
  if (lostAt !== null) {
    const why = error ?? "The runner can't be reached.";
    const message = `${why} Nothing here has changed since ${at(lostAt)}. The board tries again by itself.`;
    return { label: "Disconnected", tone: "error", message, isHalted: true };
  }
  const halt = halts[status.state];
  if (halt) {
    const [label, tone, sentence] = halt;
    const message = `${sentence} at ${at(status.since)}. ${status.problem ?? ""}`.trim();
    return { label, tone, message, isHalted: true };
  }
  if (status.state === "finished") {
    const message = "The deployment has read all its input, so these results are final.";
    return { label: "Finished", tone: "neutral", message, isHalted: false };
  }
  const troubles = [status.problem, ...status.alerts].filter(Boolean);
  if (troubles.length > 0)
    return { label: "In trouble", tone: "warning", message: troubles.join(" "), isHalted: false };
  if (nowMs - readAt >= QUIET_AFTER_MS) {
    const message = `The deployment runs, but has read no record for ${formatRoughly(nowMs - readAt)}.`;
    return { label: "Quiet", tone: "warning", message, isHalted: false };
  }
  return { label: "Live", tone: "good", message: null, isHalted: false };
}
