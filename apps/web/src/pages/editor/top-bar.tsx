import type { EngineName } from "@casement/topology";
import { Redo2, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { DeployControls } from "../../features/deployments/deploy/deploy-controls.tsx";
import { LettersButton } from "../../features/deployments/letters/letters-button.tsx";
import { CodeButton } from "../../features/deployments/streams/code-toggle.tsx";
import { ProblemList } from "../../features/editor/status/problem-list.tsx";
import { BoardLink } from "../../features/inspector/board/board-link.tsx";
import { useAutosave, useEditor, useModel } from "../../model/context.ts";
import type { SaveState } from "../../model/drafts/saver.ts";
import { setDeploySettings } from "../../model/editor/actions.ts";
import { engineOf, redo, undo } from "../../model/editor/store.ts";
import { Badge, IconButton, type Option, Select, type Tone, Tooltip } from "../../widgets/index.ts";
import { AccountMenu } from "../shell/account-menu.tsx";
import { Logo, ThemeButton } from "../shell/page.tsx";
import { MoreMenu } from "./more-menu.tsx";
import { TopologyName } from "./topology-name.tsx";
import "./topbar.css";

const saveStates: Record<SaveState["kind"], { label: string; tone?: Tone }> = {
  saved: { label: "Saved" },
  saving: { label: "Saving…" },
  waiting: { label: "Kept in this browser", tone: "warning" },
  conflict: { label: "Conflict", tone: "error" },
  deleted: { label: "Not saved", tone: "error" },
  refused: { label: "Not saved", tone: "error" },
};

const engines: Option<EngineName>[] = [
  { value: "builtin", label: "Built-in engine" },
  { value: "kafka-streams", label: "Kafka Streams" },
];

function DraftTools(): ReactNode {
  const { editor } = useModel();
  const canUndo = useEditor((state) => state.past.length > 0);
  const canRedo = useEditor((state) => state.future.length > 0);
  const kind = useAutosave(({ state }) => state.kind);
  const backedUp = useAutosave((state) => state.backedUp);
  const { label, tone } = saveStates[kind === "waiting" && !backedUp ? "refused" : kind];
  return (
    <>
      <div className="top-bar-group">
        <IconButton icon={Undo2} repeats label="Undo" disabled={!canUndo} onClick={() => undo(editor)} />
        <IconButton icon={Redo2} repeats label="Redo" disabled={!canRedo} onClick={() => redo(editor)} />
      </div>
      <span className="save-state" role="status" aria-label="Draft" data-tone={tone}>
        {label}
      </span>
    </>
  );
}

export function TopBar(): ReactNode {
  const { editor } = useModel();
  const readOnly = useEditor((state) => state.readOnly);
  const engine = useEditor(engineOf);
  return (
    <header className="top-bar">
      <Tooltip content="All topologies">
        <Link href="/" className="brand" aria-label="All topologies">
          <Logo />
        </Link>
      </Tooltip>
      <TopologyName />
      {readOnly ? <Badge>View only</Badge> : <DraftTools />}
      <div className="grow" />
      <BoardLink />
      <LettersButton />
      <ProblemList />
      <Select
        aria-label="Engine"
        className="engine-select"
        value={engine}
        options={engines}
        disabled={readOnly}
        onChange={(chosen) => setDeploySettings(editor, { engine: chosen })}
      />
      <DeployControls />
      <div className="top-bar-divider" />
      <div className="top-bar-group">
        <CodeButton />
        <MoreMenu />
        <ThemeButton />
        <AccountMenu />
      </div>
    </header>
  );
}
