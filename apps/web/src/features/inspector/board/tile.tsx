import type { TileAnswer } from "@casement/engine";
import type { Tile } from "@casement/topology";
import { TriangleAlert } from "lucide-react";
import { lazy, memo, type ReactNode, Suspense, useId } from "react";
import { Ago, Pending } from "../../../widgets/index.ts";
import { useZone } from "../../../widgets/zone.ts";
import { useSubject } from "../queries/subject-context.ts";
import { useInspection } from "../queries/use-inspection.ts";
import { Entries } from "./entries.tsx";
import { Figure } from "./figure.tsx";
import { TileTable } from "./tile-table.tsx";
import { basisWords, cautionsOf, measureWords } from "./words.ts";

const LineChart = lazy(async () => ({ default: (await import("./line-chart.tsx")).LineChart }));

interface TileProps {
  tile: Tile;
  /** Nothing is current, and the board says why. */
  isHalted?: boolean;
}

export const TileCard = memo(function TileCard({ tile, isHalted = false }: TileProps): ReactNode {
  const { answer, error } = useInspection({ type: "tile", node: tile.node, spec: tile.spec }, { slow: true });
  const titleId = useId();
  const isStale = answer !== null && (isHalted || error !== null);
  const cautions = answer ? cautionsOf(answer) : [];
  if (tile.caution) cautions.unshift(tile.caution);
  if (isStale && !isHalted && error) cautions.unshift(error);
  return (
    <section className="tile" data-show={tile.spec.show} data-stale={isStale} aria-labelledby={titleId}>
      <header>
        <div className="tile-title">
          <h2 id={titleId}>{tile.title}</h2>
          {isStale && <span className="tile-caution">Not up to date</span>}
        </div>
        {answer && <Caption tile={tile} answer={answer} />}
      </header>
      <div className="tile-body">
        {answer ? (
          <Content tile={tile} answer={answer} />
        ) : isHalted ? (
          <p className="tile-message">Nothing to show until the deployment runs.</p>
        ) : (
          <Pending error={error} />
        )}
      </div>
      {cautions.length > 0 && (
        <p className="tile-caution">
          <TriangleAlert aria-hidden />
          {cautions.join(" ")}
        </p>
      )}
    </section>
  );
});

function Caption({ tile, answer }: { tile: Tile; answer: TileAnswer }): ReactNode {
  const zone = useZone();
  const isLive = useSubject().mode === "live";
  const { basis, content } = answer;
  if (content.show === "nothing" || content.show === "problem") return null;
  const unit = content.show !== "figure" && tile.unit ? ` (${tile.unit})` : "";
  const parts = [
    measureWords(answer) + unit,
    basisWords(basis, tile.spec, zone, isLive ? Date.now() : null),
  ].filter(Boolean);
  // A table's rows hold until they change, so their age says nothing.
  const age = isLive && !basis.isTable && basis.newestTime !== null && <Ago time={basis.newestTime} />;
  return (
    <p className="tile-note">
      {parts.join(" · ")}
      {age && <> · {age}</>}
    </p>
  );
}

function Content({ tile, answer: { content, basis } }: { tile: Tile; answer: TileAnswer }): ReactNode {
  switch (content.show) {
    case "figure":
      return <Figure tile={tile} content={content} />;
    case "line":
      return (
        <Suspense fallback={<Pending error={null} />}>
          <LineChart tile={tile} content={content} />
        </Suspense>
      );
    case "bars":
    case "ranking":
      return <Entries tile={tile} content={content} />;
    case "table":
      return <TileTable tile={tile} content={content} isTable={basis.isTable} />;
    case "problem":
      return (
        <p className="tile-message" data-tone="warning">
          {content.message}
        </p>
      );
    case "nothing": {
      const waits = tile.spec.windows?.updates === false;
      return <p className="tile-message">{waits ? "No window has closed yet." : "No rows yet."}</p>;
    }
  }
}
