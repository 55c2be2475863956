// What people put into a table besides its data: units beside or above the numbers, and totals below them.

import { isNumeric, quote } from "@casement/topology";
import type { Note } from "../../../api/context.ts";
import { typeCell } from "./cells.ts";
import { gap } from "./codes.ts";
import type { Row } from "./header.ts";

const isNumber = (cell: string) => isNumeric(typeCell(cell, [".", ","]));
const isFilled = (cell: string) => cell.trim() !== "" && !gap.test(cell.trim());

const dressedNumber =
  /^(?:-?\p{Sc} ?-?[\d.,]+|-?[\d.,]+\s?(?:\p{Sc}|%|-)|\(\p{Sc}?[\d.,]+\)|-?[\d.,]+ \p{L}{1,3})$/u;
const totalWords = ["sum", "summe", "gesamt", "totale", "totaal"].concat(
  ["", "grand ", "sub", "sub-"].flatMap((start) => [`${start}total`, `${start}totals`]),
);
export const totalLabels = totalWords.flatMap((word) => [word, `${word}:`]);
const totalLabel = new RegExp(`^\\s*(?:${totalLabels.join("|")})\\s*$`, "i");

export function isTotalRow([first = ""]: string[]): boolean {
  return first.length < 16 && totalLabel.test(first);
}

/** A note for the first column of amounts in which some stay text, such as $5 or 12 kg. */
export function amountsNote(columns: { name: string; cells: string[] }[]): Note | null {
  for (const { name, cells } of columns) {
    const example = cells.find((cell) => dressedNumber.test(cell.trim()) && !isNumber(cell));
    if (example === undefined) continue;
    const others = cells.filter((cell) => isFilled(cell) && !dressedNumber.test(cell.trim()));
    if (!others.every(isNumber)) continue;
    const message =
      `In the column ${quote(name)}, ${quote(example)} is no plain number and stays text. ` +
      "To calculate with it, take the number out in a map, with number() and replace().";
    return { subject: "amounts", level: "warning", message };
  }
  return null;
}

/** A warning if the first row has only words where all other rows have numbers. */
export function unitsNote([first, ...others]: Row[]): Note | null {
  if (!first || others.length < 2 || first.cells.some(isNumber)) return null;
  const standsOverNumbers = (cell: string, column: number) =>
    isFilled(cell) && others.every(({ cells }) => isNumber(cells[column] ?? ""));
  if (!first.cells.some(standsOverNumbers)) return null;
  const message =
    `Line ${first.line} has words where the other rows have numbers, and is read as a record. ` +
    "If it holds units or more of the header, filter it out.";
  return { subject: "units", level: "warning", message };
}
