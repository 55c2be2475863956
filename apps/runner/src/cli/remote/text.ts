import { formatSurprise, type Surprise, stringifyJson } from "@casement/topology";
import type { Backlog } from "../../control/deployments/review/backlog.ts";
import { type FollowerStatus, isUnderWay } from "../../control/deployments/status/follower-status.ts";
import type { DeploymentStatus } from "../../control/deployments/status/status.ts";
import { sum } from "../../platform/counts.ts";
import { printable } from "../../platform/printable.ts";

export function describeBacklog({ node, amount, estimated, unit, oldest }: Backlog): string | null {
  if (amount === null) return null;
  const since = oldest === null ? "" : `, the oldest from ${new Date(oldest).toISOString()}`;
  return `node "${node}" has ${estimated ? "about " : ""}${number(amount)} ${unit} waiting${since}.`;
}

/** A line for each row, with the cells aligned. */
export function columns(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  return rows.map((row) =>
    printable(row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")).trimEnd(),
  );
}

/** As a table, or as a JSON array. */
export function printList<Item>(
  items: Item[],
  { json }: { json?: boolean },
  header: string[],
  cellsOf: (item: Item) => string[],
): void {
  console.log(json ? stringifyJson(items, 2) : columns([header, ...items.map(cellsOf)]).join("\n"));
}

/** A line for each deployment, and under them a line for each problem and each warning. */
export function statusTable(statuses: DeploymentStatus[]): string {
  const header = ["ID", "NAME", "STATE", "VERSION", "BY", "READ", "WRITTEN", "DROPPED", "LAG"];
  const problems = statuses.flatMap(({ name, problem }) =>
    problem ? [printable(`${name}: ${problem.message}`)] : [],
  );
  return [
    ...columns([header, ...statuses.map(statusCells)]),
    ...problems,
    ...statuses.flatMap(describeAlerts),
    ...statuses.flatMap(describeFailedDeploy),
    ...statuses.flatMap(describeFollowers),
    ...statuses.flatMap(describeStuckKeys),
    ...describeSurprises(statuses, "warning"),
  ].join("\n");
}

export function describeSurprises(statuses: DeploymentStatus[], level: Surprise["level"]): string[] {
  return statuses.flatMap(({ name, metrics }) =>
    (metrics?.surprises ?? [])
      .filter((surprise) => surprise.level === level)
      .map((surprise) => printable(`${name}: ${formatSurprise(surprise)}`)),
  );
}

function describeAlerts({ name, alerts }: DeploymentStatus): string[] {
  return alerts.map(({ name: alert, since, message }) =>
    printable(`${name}: The alert "${alert}" fires since ${new Date(since).toISOString()}. ${message}`),
  );
}

/** Under a hold every key waits, and the problem says why. */
function describeStuckKeys({ name, state, tasks }: DeploymentStatus): string[] {
  if (state === "stopped" || state === "failed") return [];
  return Object.entries(tasks).flatMap(([node, { held, stuck, stuckCount }]) => {
    const [first] = stuck;
    if (held || first === undefined) return [];
    const since = new Date(first.since).toISOString();
    const others = stuckCount > 1 ? ` So are ${number(stuckCount - 1)} more.` : "";
    const task = `Task ${first.task} of the key ${JSON.stringify(first.key)}`;
    return printable(`${name}: node "${node}": ${task} is stuck since ${since}: ${first.reason}.${others}`);
  });
}

export function describeProgress({ state, done, total, results }: FollowerStatus): string {
  if (state === "queued") return "waiting for its turn";
  if (state === "switching") return "taking over";
  if (state === "reading" || results === null) return `${number(done)} of ${number(total)} records read back`;
  return Object.entries(results)
    .map(([kind, count]) => `${number(count)} ${kind}`)
    .join(", ");
}

function describeFollowers(status: DeploymentStatus): string[] {
  return (["rebuild", "shadow"] as const).flatMap((kind) => {
    const follower = status[kind];
    if (follower?.state === "failed")
      return printable(`${status.name}: Its ${kind} has failed. ${follower.problem}`);
    return follower && isUnderWay(follower)
      ? printable(`${status.name}: ${kind}: ${describeProgress(follower)}`)
      : [];
  });
}

function describeFailedDeploy({ name, failedDeploy: failed }: DeploymentStatus): string[] {
  return failed ? [printable(`${name}: Version ${failed.version} could not start. ${failed.message}`)] : [];
}

function statusCells({ id, name, state, version, metrics, lanes }: DeploymentStatus): string[] {
  const lags = Object.values(lanes).flatMap((partitions) =>
    partitions.flatMap(({ unit, lag }) => (unit === "records" && lag !== null ? [lag] : [])),
  );
  return [
    id,
    name,
    version.sinksOff ? `${state} (sinks off)` : state,
    String(version.number),
    version.deployedBy,
    ...[metrics?.read, metrics?.written, metrics && sum(Object.values(metrics.dropped))].map(number),
    number(lags.length > 0 ? sum(lags) : null),
  ];
}

function number(value: number | null | undefined): string {
  return value?.toLocaleString("en-US") ?? "-";
}
