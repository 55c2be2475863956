// Reads plain fields and comparisons straight from the scanner's results. Each reader gives up on a value that the
// compiled expression would count as a surprise, or whose type that has not yet met.
import type { Ast, ComparisonOperator } from "@casement/topology";
import { Found } from "../decoding/layout.ts";
import type { ScannedRecord } from "../records/scanned-record.ts";
import type { Fits } from "./watch.ts";

/** An expression that is a plain field. */
export class ScannedField {
  constructor(
    readonly slot: number,
    private readonly fits: Fits,
  ) {}

  /** NaN if it must be left to the compiled expression. */
  number(record: ScannedRecord): number {
    return this.fits.number ? record.number(this.slot) : Number.NaN;
  }

  isText(record: ScannedRecord): boolean {
    return this.fits.text && record.isText(this.slot);
  }

  /** Whether `record.keyIn` may stand in for the compiled expression. */
  isKey(record: ScannedRecord): boolean {
    return record.found(this.slot) === Found.SmallInteger ? this.fits.number : this.isText(record);
  }
}

/** Null if it must be left to the compiled expression. */
export type ScannedCondition = (record: ScannedRecord) => boolean | null;

export interface ScannedParts {
  /** Null unless the part is a plain field. */
  field(part: Ast): ScannedField | null;
  fits(part: Ast): Fits;
}

/** For comparisons of a field with a literal, and what `&&`, `||` and `!` make of those. Null for any other condition. */
export function scannedCondition(ast: Ast, parts: ScannedParts): ScannedCondition | null {
  const test = conditionOf(ast, parts);
  const fits = parts.fits(ast);
  return test && (fits.boolean ? test : (record) => (fits.boolean ? test(record) : null));
}

function conditionOf(ast: Ast, parts: ScannedParts): ScannedCondition | null {
  if (ast.kind === "unary" && ast.operator === "!") {
    const operand = scannedCondition(ast.operand, parts);
    if (operand === null) return null;
    return (record) => {
      const result = operand(record);
      return result === null ? null : !result;
    };
  }
  if (ast.kind !== "binary") return null;
  if (ast.operator !== "&&" && ast.operator !== "||") return comparisonOf(ast, parts);
  const [left, right] = [scannedCondition(ast.left, parts), scannedCondition(ast.right, parts)];
  if (left === null || right === null) return null;
  const goesOn = ast.operator === "&&";
  return (record) => {
    const first = left(record);
    return first === goesOn ? right(record) : first;
  };
}

/** What each gives for a value that is less than, equal to and more than the literal. */
const outcomes: Record<ComparisonOperator, readonly [boolean, boolean, boolean]> = {
  "==": [false, true, false],
  "!=": [true, false, true],
  "<": [true, false, false],
  "<=": [true, true, false],
  ">": [false, false, true],
  ">=": [false, true, true],
};

function comparisonOf(
  { operator, left, right }: Extract<Ast, { kind: "binary" }>,
  parts: ScannedParts,
): ScannedCondition | null {
  const field = parts.field(left);
  if (field === null || right.kind !== "literal" || !Object.hasOwn(outcomes, operator)) return null;
  const [ifLess, ifEqual, ifMore] = outcomes[operator as ComparisonOperator];
  const [{ value }, fits] = [right, parts.fits(right)];
  if (typeof value === "number") {
    return (record) => {
      const number = field.number(record);
      if (Number.isNaN(number) || !fits.number) return null;
      return number < value ? ifLess : number > value ? ifMore : ifEqual;
    };
  }
  if (typeof value !== "string" || ifLess !== ifMore) return null;
  return (record) =>
    fits.text && field.isText(record) ? (record.text(field.slot) === value) === ifEqual : null;
}
