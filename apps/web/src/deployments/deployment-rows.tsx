import type { DeploymentState, DeploymentStatus } from "@casement/runner/api";
import { Pause, Play, Square } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { api, useCanEdit } from "../api/index.ts";
import { StateBadge } from "../deploy/index.ts";
import { describeLag } from "../inspector/lag/lag.ts";
import { topologyPath } from "../shell/paths.ts";
import {
  Ago,
  formatBytes,
  formatCompact,
  formatCount,
  IconButton,
  Notice,
  toastError,
} from "../widgets/index.ts";
import type { Concern } from "./health.ts";

const ACTIONS = {
  pause: { icon: Pause, label: "Pause" },
  resume: { icon: Play, label: "Resume" },
  stop: { icon: Square, label: "Stop" },
};

const ACTIONS_IN: Record<DeploymentState, (keyof typeof ACTIONS)[]> = {
  starting: ["stop"],
  running: ["pause", "stop"],
  paused: ["resume", "stop"],
  outage: ["pause", "stop"],
  restarting: ["stop"],
  finished: ["stop"],
  stopping: [],
  stopped: ["resume"],
  failed: ["resume"],
};

/** One deployment's figures, and under them what is wrong with it. */
export function DeploymentRows({
  status,
  concerns,
}: {
  status: DeploymentStatus;
  concerns: Concern[];
}): ReactNode {
  const canEdit = useCanEdit();
  const { id, name, state, version, metrics, checkpoint, memory } = status;
  const dropped = Object.entries(metrics?.dropped ?? {});
  const openWindows = Object.values(metrics?.nodes ?? {}).flatMap((node) => node.openWindows ?? []);
  const traits = [
    status.engine === "kafka-streams" && "on Kafka Streams",
    version.sinksOff && "sinks off",
    status.draftDiffers && "the draft has changed",
  ];
  return (
    <tbody>
      <tr>
        <td>
          <Link href={topologyPath(id)} className="truncate">
            {name || "Untitled"}
          </Link>
          <p className="muted small truncate">
            Deployed <Ago time={version.deployedAt} /> by {version.deployedBy}
            {traits.map((trait) => trait && `, ${trait}`)}
          </p>
        </td>
        <td>
          <StateBadge state={state} version={version.number} />
        </td>
        <Count count={metrics?.read} />
        <Count count={metrics?.written} />
        <Count
          count={metrics ? sum(dropped.map(([, count]) => count)) : undefined}
          title={dropped.map(([reason, count]) => `${formatCount(count)} ${reason}`).join(", ")}
        />
        <td className="numeric">{describeLag(Object.values(status.lanes).flat())}</td>
        <Count count={openWindows.length > 0 ? sum(openWindows) : undefined} />
        <td
          className="numeric"
          title={memory.limitBytes ? `of ${formatBytes(memory.limitBytes)}` : undefined}
        >
          {memory.usedBytes > 0 && ACTIONS_IN[state].includes("stop") ? formatBytes(memory.usedBytes) : "–"}
        </td>
        <td className="numeric">
          {!checkpoint ? "–" : checkpoint.current ? "up to date" : <Ago time={checkpoint.at} />}
        </td>
        <td className="numeric">
          {canEdit &&
            ACTIONS_IN[state].map((action) => (
              <IconButton
                key={action}
                icon={ACTIONS[action].icon}
                label={`${ACTIONS[action].label} ${name}`}
                onClick={() => api.deployments[action].mutate({ id }).catch(toastError)}
              />
            ))}
        </td>
      </tr>
      {concerns[0] && (
        <tr>
          <td colSpan={10}>
            <Notice tone={concerns[0].tone}>{concerns.map(({ message }) => message).join(" ")}</Notice>
          </td>
        </tr>
      )}
    </tbody>
  );
}

function sum(counts: number[]): number {
  return counts.reduce((total, count) => total + count, 0);
}

function Count({ count, title }: { count: number | undefined; title?: string }): ReactNode {
  return (
    <td className="numeric" title={title ?? (count === undefined ? undefined : formatCount(count))}>
      {count === undefined ? "–" : formatCompact(count)}
    </td>
  );
}
