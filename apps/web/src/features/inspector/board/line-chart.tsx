import type { TileContent, TileLine } from "@casement/engine";
import { type Tile, toDouble } from "@casement/topology";
import { type ReactNode, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { formatTime } from "../../../widgets/text/time.ts";
import { keyText } from "../../../widgets/text/values.ts";
import { useZone } from "../../../widgets/zone.ts";
import { useSize } from "../parts/use-size.ts";
import { type Palette, usePalette } from "../timeline/palette.ts";
import { timeTicks } from "../timeline/ticks.ts";
import { boardTextPx } from "./room.ts";
import { partWords, tileNumber } from "./words.ts";

const COLOURS = {
  light: ["#3577e8", "#d9730d", "#1f9470", "#c9479a", "#7a52d6", "#0ea5c0", "#8a6a3b", "#66708a"],
  dark: ["#5a9bff", "#f5a04e", "#3fb78d", "#f084c6", "#b094ff", "#55d6ee", "#d8c97a", "#a3adc6"],
};

const axisNumber = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 6 });

/** A time with no value breaks the line, so windows that gave nothing at all get one. */
function dataOf(lines: TileLine[], stepMs: number | null): uPlot.AlignedData {
  const known = [...new Set(lines.flatMap(({ points }) => points.map(({ time }) => time)))].sort(
    (a, b) => a - b,
  );
  const times = known.flatMap((time, at) =>
    stepMs && (known[at + 1] ?? time) - time > 1.5 * stepMs ? [time, time + stepMs] : time,
  );
  const values = lines.map(({ points }) => {
    const byTime = new Map(points.map(({ time, value }) => [time, toDouble(value)]));
    return times.map((time) => byTime.get(time) ?? null);
  });
  return [times, ...values];
}

export function LineChart({
  tile,
  content,
}: {
  tile: Tile;
  content: TileContent & { show: "line" };
}): ReactNode {
  const { lines } = content;
  const zone = useZone();
  const palette = usePalette();
  const colours = COLOURS[palette.dark ? "dark" : "light"];
  const [size, measure] = useSize();
  const host = useRef<HTMLDivElement>(null);
  const [chart, setChart] = useState<uPlot | null>(null);
  const [pointed, setPointed] = useState<number | null>(null);
  const stepMs = content.stretchMs ?? (tile.spec.time ? null : (tile.spec.windows?.stepMs ?? null));
  const data = useMemo(() => dataOf(lines, stepMs), [lines, stepMs]);
  const textPx = boardTextPx();

  useEffect(() => {
    if (!host.current) return;
    const look = { palette, colours: colours.slice(0, lines.length), zone, textPx, stepMs };
    const created = new uPlot(optionsOf(look, setPointed), undefined, host.current);
    setChart(created);
    return () => created.destroy();
  }, [palette, colours, lines.length, zone, textPx, stepMs]);

  useLayoutEffect(() => chart?.setSize(size), [chart, size]);
  useLayoutEffect(() => {
    if (chart?.series.length === data.length) chart.setData(data);
  }, [chart, data]);

  const pointedTime = pointed === null ? undefined : data[0][pointed];
  const time = pointedTime ?? (stepMs ? data[0][data[0].length - 1] : undefined);
  const notes = [
    partWords("Highest", lines.length, content.of)?.concat(" lines"),
    content.stretchMs && "The last point may be of only part of its time",
    content.hasEarlierPoints && "Earlier points are left out",
  ].filter(Boolean);
  return (
    <>
      <div className="tile-plot" ref={measure} role="img" aria-label={`${tile.title} over time`}>
        <div ref={host} />
        {pointedTime !== undefined && <span className="tile-note">{formatTime(pointedTime, zone)}</span>}
      </div>
      <ul
        className="tile-legend"
        aria-label={pointedTime === undefined ? "Latest values" : "Values under the pointer"}
      >
        {lines.map(({ label, points }, at) => {
          const point = time === undefined ? points.at(-1) : points.find((each) => each.time === time);
          return (
            <li key={at}>
              <span className="tile-swatch" style={{ background: colours[at] }} />
              {(label !== null || lines.length > 1) && <span className="truncate">{keyText(label)}</span>}
              <strong>{point ? tileNumber(point.value, tile.decimals) : "–"}</strong>
            </li>
          );
        })}
      </ul>
      {notes.length > 0 && <p className="tile-note">{notes.join(" · ")}</p>}
    </>
  );
}

interface Look {
  palette: Palette;
  colours: string[];
  zone: string;
  textPx: number;
  stepMs: number | null;
}

function optionsOf(look: Look, onPoint: (index: number | null) => void): uPlot.Options {
  const { palette, colours, zone, textPx, stepMs } = look;
  const axis = {
    stroke: palette["text-faint"],
    font: `${Math.round(0.85 * textPx)}px ${palette.font}`,
    ticks: { show: false },
  };
  const ticks = ({ scales, width }: uPlot) =>
    timeTicks({ from: scales.x?.min ?? 0, to: scales.x?.max ?? 0 }, width / (7.5 * textPx), zone);
  /** A point with no neighbour has no line to show it. */
  const lone: uPlot.Series.Points.Filter = ({ data }, line) => {
    const values = Array.from(data[line] ?? []);
    const held = values.flatMap((value, at) => (value === null ? [] : at));
    if (!stepMs) return held.length === 1 ? held : [];
    return held.filter((at) => (values[at - 1] ?? null) === null && (values[at + 1] ?? null) === null);
  };
  const margin = stepMs ?? 1000;
  return {
    width: 0,
    height: 0,
    padding: [0.7 * textPx, 2.2 * textPx, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false } },
    scales: {
      x: { time: false, range: (_, from, to) => (from === to ? [from - margin, to + margin] : [from, to]) },
      y: { range: (_, low, high) => [Math.min(0, low * 1.05), Math.max(0, high * 1.05) || Number(low >= 0)] },
    },
    axes: [
      {
        ...axis,
        size: 2 * textPx,
        grid: { show: false },
        splits: (chart) => ticks(chart).map(({ time }) => time),
        values: (chart) => ticks(chart).map(({ label }) => label),
      },
      {
        ...axis,
        size: (_, labels) => textPx * (1 + 0.6 * Math.max(2, ...(labels ?? []).map(({ length }) => length))),
        space: 1.8 * textPx,
        grid: { stroke: palette.border, width: 1 },
        values: (_, splits) => splits.map((split) => axisNumber.format(split)),
      },
    ],
    series: [
      {},
      ...colours.map((stroke) => ({
        stroke,
        width: textPx / 8,
        spanGaps: !stepMs,
        points: { show: false, size: textPx / 2, fill: stroke, filter: lone },
      })),
    ],
    hooks: { setCursor: [({ cursor }) => onPoint(cursor.idx ?? null)] },
  };
}
