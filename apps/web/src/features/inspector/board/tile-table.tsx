import type { PlainRecord, TileContent } from "@casement/engine";
import {
  getField,
  getFieldIgnoringCase,
  isJsonObject,
  isNumeric,
  isQuantity,
  type Json,
  parseInstant,
  type Tile,
} from "@casement/topology";
import { type ReactNode, useContext, useLayoutEffect, useRef, useState } from "react";
import { plural } from "../../../widgets/index.ts";
import { formatTimeNear } from "../../../widgets/text/time.ts";
import { briefText, cellText, keyText } from "../../../widgets/text/values.ts";
import { useZone } from "../../../widgets/zone.ts";
import { useRoom, WallContext } from "./room.ts";
import { partWords, tileNumber } from "./words.ts";

/** As in the stylesheet. */
const ROW_EM = 1.9;
const MOST_COLUMNS = 40;

interface Column {
  name: string;
  isNumeric: boolean;
  text(row: PlainRecord): string;
  exact(row: PlainRecord): string;
}

function columnsOf(tile: Tile, rows: PlainRecord[], isTable: boolean, zone: string): Column[] {
  const { windows } = tile.spec;
  const bounds = windows ? [windows.start ?? [], windows.end ?? []].flat() : ["windowStart", "windowEnd"];
  const newest = Math.max(...rows.map(({ timestamp }) => timestamp));
  const time = (at: number): string => formatTimeNear(at, newest, zone);
  const words = (name: string, text: Column["text"]): Column => ({
    name,
    isNumeric: false,
    text,
    exact: text,
  });
  const values = (name: string, read: (row: PlainRecord) => Json): Column => {
    const isGrouped = rows.some(
      (row) => isNumeric(read(row)) && isQuantity(name, read(row), row.timestamp, tile.spec.labelFields),
    );
    const text = (value: Json) =>
      isGrouped && isNumeric(value) ? tileNumber(value, null) : briefText(value);
    return {
      name,
      isNumeric: rows.some((row) => isNumeric(read(row))),
      text: (row) => (read(row) === null ? "–" : text(read(row))),
      exact: (row) => cellText(read(row)),
    };
  };
  const field = (name: string): Column => {
    const read = ({ value }: PlainRecord): Json => getField(value, name) ?? getFieldIgnoringCase(value, name);
    const isTime = bounds.includes(name) && rows.every((row) => parseInstant(read(row)) !== null);
    return isTime ? words(name, (row) => time(parseInstant(read(row)) ?? 0)) : values(name, read);
  };
  if (tile.columns.length > 0) return tile.columns.map(field);

  const names = [...new Set(rows.flatMap(({ value }) => Object.keys(isJsonObject(value) ? value : {})))];
  const repeatsKey = names.some((name) =>
    rows.every(({ key, value }) => key === cellText(getField(value, name))),
  );
  const hasKeys = tile.spec.by === "key" && !repeatsKey && rows.some(({ key }) => key !== null);
  return [
    ...(isTable || tile.spec.windows || names.includes("time")
      ? []
      : [words("time", ({ timestamp }) => time(timestamp))]),
    ...(hasKeys ? [words("key", ({ key }) => keyText(key))] : []),
    ...(tile.spec.windows
      ? [
          words(bounds.length === 1 ? bounds.join() : "window", (row) =>
            bounds.map((name) => field(name).text(row)).join(" – "),
          ),
        ]
      : []),
    ...names.filter((name) => !(tile.spec.windows && bounds.includes(name))).map(field),
    ...(rows.some(({ value }) => !isJsonObject(value))
      ? [values("value", ({ value }) => (isJsonObject(value) ? null : value))]
      : []),
  ];
}

interface TileTableProps {
  tile: Tile;
  content: TileContent & { show: "table" };
  isTable: boolean;
}

export function TileTable({ tile, content: { rows, of, isSorted }, isTable }: TileTableProps): ReactNode {
  const isWall = useContext(WallContext);
  const room = useRoom();
  const all = columnsOf(tile, rows, isTable, useZone());
  const columns = all.slice(0, MOST_COLUMNS);
  const shown = rows.slice(0, Math.max(1, Math.floor(room.heightEm / ROW_EM) - 1));

  const head = useRef<HTMLTableRowElement>(null);
  const [beyond, setBeyond] = useState(0);
  function countBeyond(): void {
    const edge = head.current?.closest(".tile-room")?.getBoundingClientRect().right ?? 0;
    const cells = [...(head.current?.cells ?? [])];
    setBeyond(cells.filter((cell) => cell.getBoundingClientRect().right > edge + 1).length);
  }
  useLayoutEffect(countBeyond);
  // Half a number at the edge would pass for a whole one.
  const cellClass = ({ isNumeric }: Column, at: number): string =>
    `${isNumeric ? "numeric" : ""} ${isWall && at >= columns.length - beyond ? "beyond" : ""}`;

  const sorted = tile.spec.lowestFirst ? "Lowest" : "Highest";
  const leftOut = all.length - columns.length + (isWall ? beyond : 0);
  const notes = [
    partWords(isSorted ? sorted : isTable ? "First" : "Latest", shown.length, of),
    !isWall && beyond > 0 && `Scroll for ${plural(beyond, "more column")}`,
    leftOut > 0 && `No room for ${plural(leftOut, "more column")}`,
  ].filter(Boolean);
  return (
    <>
      <div
        className="tile-room"
        ref={room.ref}
        tabIndex={isWall ? undefined : 0}
        data-fades={!isWall && beyond > 0}
        onScroll={countBeyond}
      >
        <table className="tile-table" aria-label={tile.title}>
          <thead>
            <tr ref={head}>
              {columns.map((column, at) => (
                <th key={at} scope="col" className={cellClass(column, at)}>
                  {column.name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row, place) => (
              <tr key={place}>
                {columns.map((column, at) => (
                  <td key={at} className={cellClass(column, at)} title={column.exact(row)}>
                    {column.text(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {notes.length > 0 && <p className="tile-note">{notes.join(" · ")}</p>}
    </>
  );
}
