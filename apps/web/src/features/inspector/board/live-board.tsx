import type { Tile } from "@casement/topology";
import { LayoutDashboard, Maximize, Minimize, Share2, Workflow } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Link } from "wouter";
import { boardPath, topologyPath } from "../../../shared/paths.ts";
import { Badge, Button, EmptyState, errorMessage, Notice, Pending, plural } from "../../../widgets/index.ts";
import { useZone } from "../../../widgets/zone.ts";
import { ZoneSelect } from "../parts/zone-select.tsx";
import { boardState, type Watched } from "./board-state.ts";
import { LiveTiles } from "./live-tiles.tsx";
import { useTilesBeyond, WallContext } from "./room.ts";
import { ShareDialog } from "./share-dialog.tsx";
import { useDeployedBoard } from "./use-deployed-board.ts";
import "./board.css";

const CLOCK_MS = 5000;

interface LiveBoardProps {
  id: string;
  watched: Watched;
  isWall: boolean;
}

/** A deployment's board, with a heading that says whether it is current. */
export function LiveBoard({ id, watched, isWall }: LiveBoardProps): ReactNode {
  const { status } = watched;
  const zone = useZone();
  const { data: tiles, error } = useDeployedBoard(id, status.version);
  const [nowMs, setNowMs] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNowMs(Date.now()), CLOCK_MS);
    return () => clearInterval(timer);
  }, []);
  const { label, tone, message, isHalted } = boardState(watched, nowMs, zone);

  return (
    <div className="board" data-wall={isWall}>
      <div className="board-heading">
        <h1 className="truncate">{status.name || "Untitled"}</h1>
        <span role="status" aria-label="State of the board">
          <Badge tone={tone} dot>
            {label}
          </Badge>
        </span>
        <div className="board-tools">{isWall ? <WallTools id={id} tiles={tiles} /> : <Tools id={id} />}</div>
      </div>
      {message && <Notice tone={tone}>{message}</Notice>}
      {!tiles ? (
        <Pending error={error && errorMessage(error)} />
      ) : tiles.length === 0 ? (
        <EmptyState icon={LayoutDashboard} title="This board has no tiles">
          A board shows a deployment's table sinks, which run on the built-in engine. Add one, and deploy.
        </EmptyState>
      ) : (
        <WallContext value={isWall}>
          <LiveTiles key={status.version} id={id} tiles={tiles} status={status} isHalted={isHalted} />
        </WallContext>
      )}
    </div>
  );
}

function Tools({ id }: { id: string }): ReactNode {
  const [isSharing, setSharing] = useState(false);
  return (
    <>
      <ZoneSelect />
      <Link href={topologyPath(id)} className="button">
        <Workflow aria-hidden />
        Topology
      </Link>
      <Link href={boardPath(id, { wall: true })} className="button board-to-wall">
        <Maximize aria-hidden />
        Wall
      </Link>
      <Button icon={Share2} onClick={() => setSharing(true)}>
        Share
      </Button>
      {isSharing && <ShareDialog id={id} onClose={() => setSharing(false)} />}
    </>
  );
}

function WallTools({ id, tiles }: { id: string; tiles: Tile[] | undefined }): ReactNode {
  const beyond = useTilesBeyond(tiles);
  return (
    <>
      <Link href={boardPath(id)} className="button board-leave">
        <Minimize aria-hidden />
        Leave the wall
      </Link>
      {beyond > 0 && (
        <span className="tile-caution board-beyond">No room for {plural(beyond, "more tile")}</span>
      )}
      <span className="muted">Times in {useZone().replaceAll("_", " ")}</span>
    </>
  );
}
