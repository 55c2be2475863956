import type { DeploymentState } from "@casement/runner/api";
import { useMutation } from "@tanstack/react-query";
import { type LucideIcon, Pause, Play, Rocket, Square } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { api, useOnline } from "../api/index.ts";
import { commandKey } from "../canvas/keyboard.ts";
import { useEditor } from "../editor/store.ts";
import { Badge, Button, IconButton, Tooltip, toastError } from "../widgets/index.ts";
import { requestDeploy, useDeployRequests } from "./requests.ts";
import { StateBadge } from "./state-badge.tsx";
import { useDeployment } from "./status.ts";

type Command = "pause" | "resume" | "stop";

const commands: Record<Command, { label: string; icon: LucideIcon; states: DeploymentState[] }> = {
  pause: { label: "Pause", icon: Pause, states: ["running", "outage"] },
  resume: { label: "Resume", icon: Play, states: ["paused", "stopped", "failed"] },
  stop: {
    label: "Stop",
    icon: Square,
    states: ["starting", "running", "paused", "outage", "restarting", "finished"],
  },
};

function CommandButton({ command, state }: { command: Command; state: DeploymentState }): ReactNode {
  const id = useEditor((editor) => editor.topologyId);
  const { label, icon, states } = commands[command];
  const { mutate, isPending } = useMutation({
    mutationFn: () => api.deployments[command].mutate({ id }),
    onError: toastError,
  });
  return (
    <IconButton
      icon={icon}
      label={label}
      className="command-button"
      busy={isPending}
      disabled={!states.includes(state)}
      onClick={() => mutate()}
    />
  );
}

function deployOnShortcut(event: KeyboardEvent): void {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  if (document.querySelector(".dialog")) return;
  event.preventDefault();
  event.stopPropagation();
  void requestDeploy();
}

function DeployButton(): ReactNode {
  const busy = useDeployRequests((requests) => requests.busy);
  const differs = useDeployment((status) => status?.draftDiffers ?? false);
  useEffect(() => {
    // In the capture phase, as a focused card would take the Enter as a click.
    document.addEventListener("keydown", deployOnShortcut, true);
    return () => document.removeEventListener("keydown", deployOnShortcut, true);
  }, []);
  return (
    <Tooltip
      content={`${differs ? "The draft has changes that are not deployed" : "Run this draft"} (${commandKey}+Enter)`}
    >
      <Button
        variant="primary"
        className="deploy-button"
        icon={Rocket}
        busy={busy}
        data-differs={differs}
        onClick={() => requestDeploy()}
      >
        Deploy
      </Button>
    </Tooltip>
  );
}

export function DeployControls(): ReactNode {
  const readOnly = useEditor((editor) => editor.readOnly);
  const online = useOnline();
  const state = useDeployment((status) => status?.state);
  const version = useDeployment((status) => status?.version.number);
  const sinksOff = useDeployment((status) => status?.version.sinksOff);
  return (
    <>
      <span className="top-bar-group" role="status" aria-label="Deployment">
        {state &&
          (online ? <StateBadge state={state} version={version} /> : <Badge dot>State unknown</Badge>)}
        {sinksOff && <Badge tone="warning">Sinks off</Badge>}
      </span>
      {state && !readOnly && (
        <div className="top-bar-group">
          <CommandButton
            command={commands.resume.states.includes(state) ? "resume" : "pause"}
            state={state}
          />
          <CommandButton command="stop" state={state} />
        </div>
      )}
      {!readOnly && <DeployButton />}
    </>
  );
}
