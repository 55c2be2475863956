import { LayoutDashboard } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useDeployment, useEditor } from "../../../model/context.ts";
import { boardPath } from "../../../shared/paths.ts";
import { Tooltip } from "../../../widgets/index.ts";

/** Shows once there is a deployment with a table sink. */
export function BoardLink(): ReactNode {
  const id = useEditor(({ topologyId }) => topologyId);
  const hasBoard = useDeployment((status) => status?.hasBoard ?? false);
  if (!hasBoard) return null;
  return (
    <Tooltip content="The deployment's board, to watch and to share">
      <Link href={boardPath(id)} className="button board-link" data-variant="ghost" aria-label="Board">
        <LayoutDashboard aria-hidden />
        <span>Board</span>
      </Link>
    </Tooltip>
  );
}
