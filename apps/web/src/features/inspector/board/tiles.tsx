import type { Tile, TileKind } from "@casement/topology";
import { Fragment, type ReactNode } from "react";
import "./tiles.css";

/** A row holds tiles of this much width together. The stylesheet shares a row out by the same weights. */
const ROW_WIDTH = 4;
const widths: Record<TileKind, number> = { figure: 0.8, line: 2, table: 2, bars: 1.5, ranking: 1.2 };

/** Figures come first, in rows of their own. Otherwise tiles keep their order. */
function rowsOf(tiles: Tile[]): Tile[][] {
  const isFigure = ({ spec }: Tile): boolean => spec.show === "figure";
  return [tiles.filter(isFigure), tiles.filter((tile) => !isFigure(tile))].flatMap((group) => {
    const rows: Tile[][] = [];
    let room = 0;
    for (const tile of group) {
      const width = widths[tile.spec.show];
      if (width > room + 0.01) {
        rows.push([]);
        room = ROW_WIDTH;
      }
      rows.at(-1)?.push(tile);
      room -= width;
    }
    return rows;
  });
}

/** Lays a board out. */
export function Tiles({ tiles, draw }: { tiles: Tile[]; draw(tile: Tile): ReactNode }): ReactNode {
  // With its kind and sink in the key, a tile never shows the answer of the one that stood there before.
  const keyOf = (tile: Tile): string => `${tiles.indexOf(tile)} ${tile.spec.show} ${tile.node}`;
  return (
    <div className="tiles">
      {rowsOf(tiles).map((row) => (
        <div key={row[0] && keyOf(row[0])} className="tile-row">
          {row.map((tile) => (
            <Fragment key={keyOf(tile)}>{draw(tile)}</Fragment>
          ))}
        </div>
      ))}
    </div>
  );
}
