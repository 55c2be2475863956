import {
  add,
  type Combination,
  compareNumbers,
  divide,
  getField,
  getFieldIgnoringCase,
  isJsonObject,
  isNumeric,
  isQuantity,
  type Json,
  type Numeric,
  parseInstant,
  stringifyJson,
  type TileSpec,
} from "@casement/topology";
import type { PlainRecord } from "../../../api/output.ts";
import { TileProblem, type TileRows, timeOf } from "./rows.ts";

const LONGEST_LABEL = 300;

/** Reads the numbers and labels of one tile, and notes what it did to them, for the tile to say. */
export class Measure {
  readonly path: string[] | null;
  combined: Combination | null = null;
  skipped = 0;
  private readonly combination: Combination | null;
  private readonly by: string[] | "key" | null;

  constructor(
    private readonly spec: TileSpec,
    { rows, basis }: TileRows,
    private readonly ignoreCase: boolean,
  ) {
    const counts = spec.combine === "count";
    const isAmount: Fits = (value, name, { timestamp }) =>
      isNumeric(value) && isQuantity(name, value, timestamp, spec.labelFields);
    this.path = counts ? null : (spec.value ?? firstField(rows, isAmount));
    // Rows that stand side by side are never stood for by one of them, unless the tile asks for that.
    const areSideBySide = basis.isTable || spec.windows?.stepMs;
    this.combination =
      this.path === null ? "count" : (spec.combine ?? (areSideBySide ? spec.natural : "last"));
    const lacksKeys = spec.by === "key" && rows.every(({ key }) => key === null);
    const wantsText = spec.by === "text" || (lacksKeys && spec.show !== "line");
    const text = wantsText ? (firstField(rows, isName) ?? firstField(rows, isText)) : null;
    this.by = text ?? (spec.by === "text" ? "key" : spec.by);
    for (const path of [this.path, this.by, spec.time]) if (Array.isArray(path)) this.require(path, rows);
  }

  at({ value }: PlainRecord, path: string[]): Json {
    return path.reduce(this.ignoreCase ? getFieldIgnoringCase : getField, value);
  }

  labelOf = (row: PlainRecord): string | null => {
    const label = this.by === "key" ? row.key : this.by && this.at(row, this.by);
    return label === null || typeof label === "string" ? label : stringifyJson(label);
  };

  /** One number for some rows. Null if none of them holds one. */
  of(rows: PlainRecord[]): Numeric | null {
    const { path, combination, spec } = this;
    if (path === null) {
      this.combined = "count";
      return rows.length;
    }
    if (rows.length > 1) this.combined = combination;
    const newest = (a: PlainRecord, b: PlainRecord) => (timeOf(b, spec) >= timeOf(a, spec) ? b : a);
    const taken = combination === "last" && rows.length > 1 ? [rows.reduce(newest)] : rows;
    const numbers = taken.map((row) => this.at(row, path)).filter(isNumeric);
    this.skipped += taken.length - numbers.length;
    if (numbers.length <= 1) return numbers[0] ?? null;
    if (combination === null) {
      throw new TileProblem(
        `Several rows have a value of ${path.join(".")}, and their sum may mean nothing. Choose how to combine them, under Combine in the tile's settings.`,
      );
    }
    return combine(numbers, combination);
  }

  private require(path: string[], rows: PlainRecord[]): void {
    if (rows.some((row) => this.at(row, path) !== null)) return;
    const value = rows.at(-1)?.value ?? null;
    const names = Object.keys(isJsonObject(value) ? value : {});
    if (names.includes(path[0] ?? "") && path.length === 1) return;
    const known = names.slice(0, 12).join(", ") || "no fields";
    throw new TileProblem(`No row has a field ${path.join(".")}. The rows have ${known}.`);
  }
}

/** A label as it is sent. Rows are grouped by the whole one. */
export function shortLabel(label: string | null): string | null {
  return label && label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL)}…` : label;
}

type Fits = (value: Json, name: string, row: PlainRecord) => boolean;

const isText = (value: Json) => typeof value === "string";
const isName = (value: Json) => isText(value) && parseInstant(value) === null;

/** The oldest row decides, so that the choice doesn't change with each new one. */
function firstField(rows: PlainRecord[], fits: Fits): string[] | null {
  for (const row of rows) {
    const fields = Object.entries(isJsonObject(row.value) ? row.value : {});
    const [name] = fields.find(([name, field]) => fits(field, name, row)) ?? [];
    if (name !== undefined) return [name];
  }
  return null;
}

function combine(numbers: Numeric[], combination: Combination): Numeric {
  if (combination === "min") return numbers.reduce((a, b) => (compareNumbers(b, a) < 0 ? b : a));
  if (combination === "max") return numbers.reduce((a, b) => (compareNumbers(b, a) > 0 ? b : a));
  const sum = numbers.reduce<Numeric | null>((total, next) => (total === null ? null : add(total, next)), 0);
  const result = combination === "avg" && sum !== null ? divide(sum, numbers.length) : sum;
  if (result === null) throw new TileProblem("The sum is past the largest number, which is about 1.8e308.");
  return result;
}

export function groupRows<Key>(
  rows: PlainRecord[],
  keyOf: (row: PlainRecord) => Key,
): Map<Key, PlainRecord[]> {
  const groups = new Map<Key, PlainRecord[]>();
  for (const row of rows) {
    const key = keyOf(row);
    const group = groups.get(key);
    if (group) group.push(row);
    else groups.set(key, [row]);
  }
  return groups;
}
