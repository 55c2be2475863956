import type { BoardStatus } from "@casement/runner/api";
import type { Tile } from "@casement/topology";
import { type ReactNode, useEffect, useMemo } from "react";
import { SubjectContext } from "../queries/subject-context.ts";
import { SinkSubject } from "./sink-subject.ts";
import { TileCard } from "./tile.tsx";
import { Tiles } from "./tiles.tsx";

interface LiveTilesProps {
  id: string;
  tiles: Tile[];
  status: BoardStatus;
  isHalted: boolean;
}

export function LiveTiles({ id, tiles, status, isHalted }: LiveTilesProps): ReactNode {
  const sinks = useMemo(() => new Map(tiles.map(({ node }) => [node, new SinkSubject(id)])), [id, tiles]);
  useEffect(() => {
    for (const [node, subject] of sinks)
      subject.reach([status.received[node], status.since, status.inspectable, isHalted].join());
  }, [sinks, status, isHalted]);
  const draw = (tile: Tile): ReactNode => (
    <SubjectContext value={sinks.get(tile.node) ?? null}>
      <TileCard tile={tile} isHalted={isHalted} />
    </SubjectContext>
  );
  return <Tiles tiles={tiles} draw={draw} />;
}
