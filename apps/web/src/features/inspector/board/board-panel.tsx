import { boardOf, type Tile } from "@casement/topology";
import { LayoutDashboard } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { useDeployment, useEditor, usePreview } from "../../../model/context.ts";
import type { InspectorView } from "../../../shared/nodes/node-view.ts";
import { EmptyState, errorMessage, Pending, Segmented } from "../../../widgets/index.ts";
import { useSubject } from "../queries/subject-context.ts";
import { TileCard } from "./tile.tsx";
import { Tiles } from "./tiles.tsx";
import { useDeployedBoard } from "./use-deployed-board.ts";

const scopes = [
  { value: "sink", label: "This sink" },
  { value: "all", label: "Whole board" },
] as const;

export function boardView({ id }: { id: string }): InspectorView {
  return { id: "board", label: "Board", content: <BoardPanel node={id} /> };
}

function BoardPanel({ node }: { node: string }): ReactNode {
  const id = useEditor(({ topologyId }) => topologyId);
  const version = useDeployment((status) => status?.version.number);
  const isLive = useSubject().mode === "live" && version !== undefined;
  return isLive ? (
    <Deployed key={version} id={id} version={version} node={node} />
  ) : (
    <Previewed node={node} />
  );
}

function Deployed({ id, version, node }: { id: string; version: number; node: string }): ReactNode {
  const { data, error } = useDeployedBoard(id, version);
  return data ? <SinkTiles tiles={data} node={node} /> : <Pending error={error && errorMessage(error)} />;
}

function Previewed({ node }: { node: string }): ReactNode {
  const plan = usePreview((state) => state.plan);
  const topology = usePreview((state) => state.topology);
  const tiles = useMemo(() => (plan && topology ? boardOf(topology, plan) : []), [plan, topology]);
  return <SinkTiles tiles={tiles} node={node} />;
}

function SinkTiles({ tiles, node }: { tiles: Tile[]; node: string }): ReactNode {
  const [scope, setScope] = useState<"sink" | "all">("sink");
  const own = tiles.filter((tile) => tile.node === node);
  const shown = scope === "all" ? tiles : own;
  return (
    <>
      {own.length < tiles.length && (
        <div className="toolbar">
          <Segmented label="Tiles to show" value={scope} options={scopes} onChange={setScope} />
        </div>
      )}
      {shown.length === 0 ? (
        <EmptyState icon={LayoutDashboard} title="This sink is not on the board">
          Add a tile in its settings.
        </EmptyState>
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do
        <section className="board-panel" aria-label="Board" tabIndex={0}>
          <Tiles tiles={shown} draw={(tile) => <TileCard tile={tile} />} />
        </section>
      )}
    </>
  );
}
