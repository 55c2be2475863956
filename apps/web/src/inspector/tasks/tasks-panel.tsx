import type { StuckKey, TaskStatus } from "@casement/runner/api";
import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState, formatCount, plural } from "../../widgets/index.ts";
import { Figures } from "../figures.tsx";
import { keyColumn } from "../grid/columns.tsx";
import { type Column, DataGrid } from "../grid/data-grid.tsx";
import { listed } from "../grid/record-grid.tsx";
import { formatRoughly, formatSpan } from "../text/time.ts";
import { SettingsForm } from "./settings-form.tsx";

interface TasksPanelProps {
  /** The deployment's id. */
  id: string;
  node: string;
  tasks: TaskStatus;
}

/** What an HTTP sink is working on, and which keys are stuck. */
export function TasksPanel({ id, node, tasks }: TasksPanelProps): ReactNode {
  const { latencyMs: latency, settings, stuck, stuckCount } = tasks;
  return (
    <>
      <div className="figures-bar">
        <Figures
          figures={[
            ["In flight", formatCount(tasks.inFlight)],
            [tasks.queued >= tasks.capacity ? "Queued (full)" : "Queued", formatCount(tasks.queued)],
            ["Backing off", formatCount(tasks.retrying)],
            ["Retries", formatCount(tasks.retries)],
            ["Done", formatCount(tasks.done)],
            ["Failed", formatCount(tasks.failed)],
            ["Median latency", latency ? formatSpan(latency.p50) : "–"],
            ["95%", latency ? formatSpan(latency.p95) : "–"],
            ["99%", latency ? formatSpan(latency.p99) : "–"],
          ]}
        />
      </div>
      <div className="toolbar">
        <span className="grow muted truncate">
          {plural(stuckCount, "stuck key")}
          {stuckCount > stuck.length && `: the ${stuck.length} that have waited longest`}
        </span>
        <SettingsForm
          key={`${settings.concurrency} ${settings.rateLimit}`}
          id={id}
          node={node}
          settings={settings}
        />
      </div>
      {stuck.length === 0 ? (
        <EmptyState icon={CircleCheck} title="No key is stuck">
          A key whose task fails or is slow shows here, with the reason. It holds up no other key.
        </EmptyState>
      ) : (
        <DataGrid label="Stuck keys" columns={stuckColumns(stuck)} {...listed(stuck)} />
      )}
    </>
  );
}

function stuckColumns(stuck: StuckKey[]): Column<StuckKey>[] {
  const now = Date.now();
  return [
    keyColumn(stuck),
    { id: "reason", name: "Why", width: 320, cell: ({ reason }) => <span title={reason}>{reason}</span> },
    {
      id: "attempts",
      name: "Attempts",
      width: 84,
      numeric: true,
      cell: ({ attempts }) => formatCount(attempts),
    },
    {
      id: "waiting",
      name: "Tasks behind",
      width: 104,
      numeric: true,
      cell: ({ waiting }) => formatCount(waiting),
    },
    { id: "since", name: "Stuck for", width: 110, cell: ({ since }) => formatRoughly(now - since) },
    {
      id: "retry",
      name: "Next attempt",
      width: 110,
      cell: ({ retryAt }) => (retryAt === null ? "in flight" : `in ${formatRoughly(retryAt - now)}`),
    },
  ];
}
