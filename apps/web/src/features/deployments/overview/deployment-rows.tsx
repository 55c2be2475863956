import type { DeploymentStatus } from "@casement/runner/api";
import { LayoutDashboard } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useCanEdit } from "../../../api/index.ts";
import { DeploymentBadge } from "../../../shared/deployment-badge.tsx";
import { describeLag } from "../../../shared/lag.ts";
import { boardPath, topologyPath } from "../../../shared/paths.ts";
import { Ago, formatBytes, formatCompact, formatCount, Notice, sum } from "../../../widgets/index.ts";
import { CommandButton, commandsIn } from "../deploy/command-button.tsx";
import type { Concern } from "./health.ts";

/** One deployment's figures, and under them what is wrong with it. */
export function DeploymentRows({
  status,
  concerns,
  children,
}: {
  status: DeploymentStatus;
  concerns: Concern[];
  /** Its owner and tags. */
  children: ReactNode;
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
          {children}
        </td>
        <td>
          <DeploymentBadge state={state} version={version.number} />
        </td>
        <Count label="Read" count={metrics?.read} />
        <Count label="Written" count={metrics?.written} />
        <Count
          label="Dropped"
          count={metrics ? sum(dropped.map(([, count]) => count)) : undefined}
          title={dropped.map(([reason, count]) => `${formatCount(count)} ${reason}`).join(", ")}
        />
        <td className="numeric" data-label="Lag">
          {describeLag(Object.values(status.lanes).flat())}
        </td>
        <Count label="Open windows" count={openWindows.length > 0 ? sum(openWindows) : undefined} />
        <td
          className="numeric"
          data-label="Memory"
          title={memory.limitBytes ? `of ${formatBytes(memory.limitBytes)}` : undefined}
        >
          {memory.usedBytes > 0 && commandsIn[state].includes("stop") ? formatBytes(memory.usedBytes) : "–"}
        </td>
        <td className="numeric" data-label="Checkpoint">
          {!checkpoint ? "–" : checkpoint.current ? "up to date" : <Ago time={checkpoint.at} />}
        </td>
        <td className="numeric deployment-commands">
          {status.hasBoard && (
            <Link
              href={boardPath(id)}
              className="button icon-button command-button"
              data-variant="ghost"
              title={`The board of ${name}`}
              aria-label="Board"
            >
              <LayoutDashboard aria-hidden />
            </Link>
          )}
          {canEdit &&
            commandsIn[state].map((command) => (
              <CommandButton key={command} id={id} name={name} command={command} state={state} />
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

interface CountProps {
  /** Shown where the table is too narrow for its headings. */
  label: string;
  count: number | undefined;
  title?: string;
}

function Count({ label, count, title }: CountProps): ReactNode {
  return (
    <td
      className="numeric"
      data-label={label}
      title={title ?? (count === undefined ? undefined : formatCount(count))}
    >
      {count === undefined ? "–" : formatCompact(count)}
    </td>
  );
}
