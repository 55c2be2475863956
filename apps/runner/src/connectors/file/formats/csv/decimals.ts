import type { Json } from "@casement/topology";
import { type FormatSetting, guessNote } from "../file-format.ts";
import { type DecimalMark, markShownBy, typeCell } from "./cells.ts";

export type CellReader = (cell: string) => Json;

/**
 * A reader for each column, given its cells in the start of the file. A column's decimal mark goes by its
 * own cells, then by the other columns, and last by the custom of the delimiter. `mark` is the likelier one, if
 * the start of the file has shown it.
 */
export function cellReaders(
  columns: string[][],
  delimiter: string,
  chosen: DecimalMark | null,
  { note, guesses }: Pick<FormatSetting, "note" | "guesses">,
): { read: CellReader; mark: DecimalMark | null }[] {
  const readerFor = (marks: DecimalMark[]) => ({
    read: (cell: string) => typeCell(cell, marks),
    mark: marks[0] ?? null,
  });
  if (chosen) return columns.map(() => readerFor([chosen]));
  const marksLedBy = (mark: DecimalMark): DecimalMark[] => {
    if (mark === ",") return [",", "."];
    // Between commas, a quoted "1,5" in a column that has shown no decimal comma is more likely a list.
    return delimiter === "," ? ["."] : [".", ","];
  };

  const remember = (mark: DecimalMark): void => {
    guesses.decimal = guesses.decimal === undefined || guesses.decimal === mark ? mark : null;
  };

  const shown = columns.map((cells) => cells.map(markShownBy));
  const ofFile = provenBy(shown.flat());
  if (ofFile !== null) {
    if (shown.some((marks) => provenBy(marks) === ",")) {
      note(guessNote("decimal", ",", "Numbers are read with a decimal comma."));
    }
    const leading = shown.map((marks) => provenBy(marks) ?? ofFile);
    leading.forEach(remember);
    return leading.map((mark) => readerFor(marksLedBy(mark)));
  }

  // The first number that could be meant either way may come long after the start, so each cell is judged.
  const customary = marksLedBy(delimiter === ";" ? "," : ".");
  let warned = false;
  const readUnsettled: CellReader = (cell) => {
    const usual = typeCell(cell, customary);
    const shownMark = typeof usual === "number" ? markShownBy(cell) : null;
    if (shownMark === "." || shownMark === ",") remember(shownMark);
    if (shownMark !== "either") return usual;
    const mark = cell.includes(".") ? "." : (customary[0] ?? ".");
    remember(mark);
    // With nothing else to go by, 1.234 is what it is to a program, whatever the delimiter.
    const value = cell.includes(".") ? typeCell(cell, ["."]) : usual;
    if (!warned && (delimiter === ";" || cell.includes(","))) {
      warned = true;
      const message =
        `"${cell}" is read as ${value}, though the start of the file doesn't show its decimal mark. ` +
        'If that is wrong, set "decimal".';
      note({ ...guessNote("decimal", mark, message), level: "warning" });
    }
    return value;
  };
  return columns.map(() => ({ read: readUnsettled, mark: null }));
}

function provenBy(shown: ReturnType<typeof markShownBy>[]): DecimalMark | null {
  const commas = shown.filter((mark) => mark === ",").length;
  const points = shown.filter((mark) => mark === ".").length;
  if (commas + points === 0) return null;
  return commas > points ? "," : ".";
}
