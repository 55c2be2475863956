import type { TileContent, TilePoint } from "@casement/engine";
import { numberText, type Tile, toDouble } from "@casement/topology";
import type { CSSProperties, ReactNode } from "react";
import { tileNumber } from "./words.ts";

export function Figure({
  tile,
  content,
}: {
  tile: Tile;
  content: TileContent & { show: "figure" };
}): ReactNode {
  const text = tileNumber(content.value, tile.decimals);
  // The digits shrink to fit, as a number that is cut off reads as another.
  const style = { "--characters": text.length + (tile.unit?.length ?? 0) / 2 + 1 } as CSSProperties;
  return (
    <div className="tile-figure">
      <div className="tile-number">
        <p style={style}>
          <data value={numberText(content.value)} title={numberText(content.value)}>
            {text}
          </data>
          {tile.unit && <small> {tile.unit}</small>}
        </p>
      </div>
      {content.trend.length > 1 && <Trend points={content.trend} decimals={tile.decimals} />}
    </div>
  );
}

/** The figure in the windows before, on a scale that includes zero so that a small change looks small. */
function Trend({ points, decimals }: { points: TilePoint[]; decimals: number | null }): ReactNode {
  const values = points.map(({ value }) => toDouble(value));
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const [from, to] = [points[0]?.time ?? 0, points.at(-1)?.time ?? 1];
  const y = (value: number): number => 100 - (100 * (value - low)) / (high - low || 1);
  const line = points.map(({ time }, at) => `${(100 * (time - from)) / (to - from)},${y(values[at] ?? 0)}`);
  const label = `In the latest ${points.length} windows: ${points.map(({ value }) => tileNumber(value, decimals)).join("; ")}`;
  return (
    <svg
      className="tile-trend"
      viewBox="0 0 100 100"
      preserveAspectRatio="none"
      role="img"
      aria-label={label}
    >
      <polygon points={`0,${y(0)} ${line.join(" ")} 100,${y(0)}`} />
      <polyline points={line.join(" ")} />
    </svg>
  );
}
