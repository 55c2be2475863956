import type { Scalar, SqlType } from "../model/types.ts";
import { coerce, infix } from "../scalars/index.ts";

/** A value that each row of a plan has. It is told from others by identity, and its name is only a wish. */
export interface Column {
  name: string;
  type: SqlType;
}

export type Read = (column: Column) => Scalar;

/** An expression whose code is written last, once it is known where a record holds each column. */
export interface Expr {
  type: SqlType;
  location: number;
  uses: ReadonlySet<Column>;
  /** About how many parts it has. */
  size: number;
  write(read: Read): Scalar;
  /** Set if it is just this column. */
  column?: Column;
  /** Set if it is a constant whole number, or a time column moved by so many milliseconds. */
  offset?: { from: Column | null; by: number };
  /** The operator "same" is IS NOT DISTINCT FROM. */
  comparison?: { operator: string; left: Expr; right: Expr };
}

export const booleanType: SqlType = { name: "boolean" };
export const integerType: SqlType = { name: "integer" };

export function columnExpr(column: Column, location: number): Expr {
  const [uses, offset] = [new Set([column]), { from: column, by: 0 }];
  return { type: column.type, location, uses, size: 1, column, offset, write: (read) => read(column) };
}

export function numberExpr(by: number, location: number): Expr {
  const written = { code: String(by), type: integerType, isNullable: false };
  return { ...derive(integerType, location, [], () => written), offset: { from: null, by } };
}

/** An expression that is made of others. */
export function derive<const Parts extends readonly Expr[]>(
  type: SqlType,
  location: number,
  parts: Parts,
  write: (parts: { [Index in keyof Parts]: Scalar }) => Omit<Scalar, "type">,
): Expr {
  return {
    type,
    location,
    uses: new Set(parts.flatMap(({ uses }) => [...uses])),
    size: parts.reduce((sum, { size }) => sum + size, 1),
    write: (read) => ({
      ...write(parts.map((part) => part.write(read)) as Parameters<typeof write>[0]),
      type,
    }),
  };
}

/** Conversions that leave the code alone, as from INTEGER to BIGINT, keep what is known of the expression. */
export function converted(expr: Expr, type: SqlType, context?: "assignment"): Expr {
  const write = (read: Read) => coerce(expr.write(read), type, expr.location, context);
  const { location, uses, size } = expr;
  const isSame = write(readByName).code === expr.write(readByName).code;
  return isSame ? { ...expr, type, write } : { type, location, uses, size, write };
}

/** For checking an expression before its columns have a place. */
export const readByName: Read = ({ type }) => ({ code: "column", type, isNullable: true });

export function substitute(expr: Expr, values: ReadonlyMap<Column, Expr>): Expr {
  const whole = expr.column && values.get(expr.column);
  if (whole) return { ...whole, location: expr.location };
  const replaced = [...expr.uses].flatMap((column) => values.get(column) ?? []);
  if (replaced.length === 0) return expr;
  const { type, location, offset, comparison } = expr;
  const moved = offset?.from && values.get(offset.from)?.offset;
  return {
    type,
    location,
    uses: new Set([...expr.uses].flatMap((column) => [...(values.get(column)?.uses ?? [column])])),
    size: expr.size * Math.max(...replaced.map(({ size }) => size)),
    write: (read) => expr.write((column) => values.get(column)?.write(read) ?? read(column)),
    ...(offset && moved && { offset: { from: moved.from, by: moved.by + offset.by } }),
    ...(comparison && {
      comparison: {
        operator: comparison.operator,
        left: substitute(comparison.left, values),
        right: substitute(comparison.right, values),
      },
    }),
  };
}

/** Past this size a substitution is left undone, as a chain of them can double an expression with each link. */
export const MAX_INLINED_SIZE = 200;

export function usesOnly({ uses }: Expr, columns: Pick<ReadonlySet<Column>, "has">): boolean {
  return [...uses].every((column) => columns.has(column));
}

export function usesAny({ uses }: Expr, columns: Pick<ReadonlySet<Column>, "has">): boolean {
  return [...uses].some((column) => columns.has(column));
}

const mirrored: Record<string, string> = { "<": ">", "<=": ">=", ">": "<", ">=": "<=" };

/** A comparison, turned so that its left side passes `isLeft` and its right side `isRight`. */
export function orient(
  { comparison }: Expr,
  isLeft: (side: Expr) => boolean,
  isRight: (side: Expr) => boolean,
): Expr["comparison"] {
  if (!comparison) return undefined;
  const { operator, left, right } = comparison;
  if (isLeft(left) && isRight(right)) return comparison;
  if (!isLeft(right) || !isRight(left)) return undefined;
  return { operator: mirrored[operator] ?? operator, left: right, right: left };
}

export function isEquality(operator: string): boolean {
  return operator === "=" || operator === "same";
}

/** IS NOT DISTINCT FROM, of two values of one type. */
export function sameAs(left: Expr, right: Expr): Expr {
  const expr = derive(booleanType, left.location, [left, right], ([a, b]) => ({
    code: infix(a.code, "==", b.code),
    isNullable: false,
  }));
  return { ...expr, comparison: { operator: "same", left, right } };
}
