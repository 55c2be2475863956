import type { TileContent, TileEntry } from "@casement/engine";
import { numberText, type Tile, toDouble } from "@casement/topology";
import type { CSSProperties, ReactNode } from "react";
import { keyText } from "../../../widgets/text/values.ts";
import { useRoom } from "./room.ts";
import { partWords, tileNumber } from "./words.ts";

interface EntriesProps {
  tile: Tile;
  content: TileContent & { show: "bars" | "ranking" };
}

/** The least height of a place, and the width of a character at a bar. Both follow the stylesheet. */
const PLACE_EM = 1.7;
const CHARACTER_EM = 0.56;

const byLabel = new Intl.Collator("en", { numeric: true });

/** Where each entry's bar begins and ends, as shares of a scale that includes zero. */
function barsOf(entries: TileEntry[]): (entry: TileEntry) => CSSProperties {
  const values = entries.map(({ value }) => toDouble(value));
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const share = (part: number): string => `${(100 * part) / (high - low || 1)}%`;
  return ({ value }) =>
    ({
      "--from": share(Math.min(0, toDouble(value)) - low),
      "--length": share(Math.abs(toDouble(value))),
    }) as CSSProperties;
}

interface ListProps {
  entries: TileEntry[];
  decimals: number | null;
}

/** A bar chart or a ranking. Bars lie down where their labels have no room side by side. */
export function Entries({ tile, content: { show, entries, of } }: EntriesProps): ReactNode {
  const { decimals, spec } = tile;
  const room = useRoom();
  const texts = entries.flatMap(({ label, value }) => [
    ...keyText(label).split(" "),
    tileNumber(value, decimals),
  ]);
  const barEm = CHARACTER_EM * Math.max(3, ...texts.map(({ length }) => length));
  const [standing, lying] = [Math.floor(room.widthEm / barEm), Math.floor(room.heightEm / PLACE_EM)];
  const stands = show === "bars" && standing >= Math.min(entries.length, lying);
  const shown = entries.slice(0, Math.max(1, stands ? standing : lying));
  // In the order of its labels, a bar stays in its place as the values change.
  if (show === "bars") shown.sort((a, b) => byLabel.compare(keyText(a.label), keyText(b.label)));
  const part = partWords(spec.lowestFirst ? "Lowest" : "Highest", shown.length, of);
  return (
    <>
      <div className="tile-room" ref={room.ref}>
        {stands ? (
          <Standing entries={shown} decimals={decimals} />
        ) : (
          <Lying entries={shown} decimals={decimals} isRanked={show === "ranking"} />
        )}
      </div>
      {part && <p className="tile-note">{part}</p>}
    </>
  );
}

function Lying({ entries, decimals, isRanked }: ListProps & { isRanked: boolean }): ReactNode {
  const barOf = barsOf(entries);
  const texts = entries.map(({ value }) => numberText(value));
  return (
    <ol
      className="tile-ranking"
      data-ranked={isRanked}
      style={{ "--places": entries.length } as CSSProperties}
    >
      {entries.map((entry, at) => (
        <li key={at}>
          {/* Equal values share a place. */}
          {isRanked && <span className="muted">{texts.indexOf(numberText(entry.value)) + 1}</span>}
          <span className="truncate" title={keyText(entry.label)}>
            {keyText(entry.label)}
          </span>
          <span className="tile-track" style={barOf(entry)} />
          <strong title={texts[at]}>{tileNumber(entry.value, decimals)}</strong>
        </li>
      ))}
    </ol>
  );
}

function Standing({ entries, decimals }: ListProps): ReactNode {
  const barOf = barsOf(entries);
  return (
    <ul className="tile-bars">
      {entries.map((entry, at) => (
        <li key={at} title={`${keyText(entry.label)}: ${numberText(entry.value)}`}>
          <span className="muted">{keyText(entry.label)}</span>
          <span className="tile-column" style={barOf(entry)}>
            <strong>{tileNumber(entry.value, decimals)}</strong>
          </span>
        </li>
      ))}
    </ul>
  );
}
