import { unquote } from "@casement/topology";
import type { Scalar, SqlType } from "../../model/types.ts";
import { refuse } from "./refuse.ts";
import { allOf, anyOf, call, choose, firstOf, infix, quoteText, unusedName } from "./syntax.ts";

export function constant(code: string | number, type: SqlType): Scalar {
  return { code: String(code), type, isNullable: code === "null" };
}

export function textIn({ code }: Scalar): string | undefined {
  return /^"(?:[^"\\]|\\.)*"$/s.test(code) ? unquote(code) : undefined;
}

export function numberIn({ code }: Scalar): number | undefined {
  return /^-?\d[\d.]*(?:e[-+]?\d+)?$/.test(code) ? Number(code) : undefined;
}

/** For what is prepared once, and so can't come from a record. */
export function writtenText(value: Scalar, what: string): string {
  return textIn(value) ?? refuse(`The ${what} must be written out.`, "Give it as text in single quotes.");
}

/** The result of code that gives null by itself when an operand is null. */
export function derived(code: string, type: SqlType, operands: Scalar[]): Scalar {
  return { code, type, isNullable: operands.some(({ isNullable }) => isNullable) };
}

const nullable = (values: Scalar[]) => values.filter(({ isNullable }) => isNullable);

export function arePresent(values: Scalar[]): string {
  return allOf(nullable(values).map(({ code }) => (code === "null" ? "false" : infix(code, "!=", "null"))));
}

export function unlessNull(values: Scalar[], code: string): string {
  const tests = nullable(values).map((value) =>
    value.code === "null" ? "true" : infix(value.code, "==", "null"),
  );
  return choose(anyOf(tests), "null", code);
}

/** Null where Postgres raises an error. It is counted, with the first operand as its example, unless one is null. */
export function invalid(reason: string, first: Scalar, ...others: Scalar[]): string {
  return call("invalid", quoteText(reason), unlessNull(others, first.code));
}

/** For code that gives null where Postgres raises an error. */
export function orInvalid(code: string, reason: string, first: Scalar, ...others: Scalar[]): string {
  return firstOf([code, invalid(reason, first, ...others)]);
}

/** Code up to this long is repeated where it is needed twice, which is quicker and easier to read than naming it. */
const longestRepeated = 80;

/**
 * Builds code that may use an operand several times. A long operand is then worked out once and named,
 * as otherwise each level of nesting would double the code.
 */
export function sharing(operands: Scalar[], build: (...operands: Scalar[]) => Scalar): Scalar {
  const plain = build(...operands);
  const write = (part: (result: Scalar) => string | undefined, values = operands, result = plain): string => {
    const code = part(result) ?? result.code;
    const long = values.find(
      (value) =>
        value.code.length > longestRepeated &&
        textIn(value) === undefined &&
        code.indexOf(value.code) !== code.lastIndexOf(value.code),
    );
    if (!long) return code;
    const name = unusedName(code);
    const named = values.map((value) => (value === long ? derived(name, long.type, [long]) : value));
    return naming(long.code, name, write(part, named, build(...named)));
  };
  const tests = plain.tests && {
    isTrue: write(({ tests }) => tests?.isTrue),
    isFalse: write(({ tests }) => tests?.isFalse),
  };
  return { ...plain, code: write(({ code }) => code), ...(tests && { tests }) };
}

/** Expressions have no `let`, but a list of one item does the same. */
export function naming(code: string, name: string, body: string): string {
  return `map([${code}], ${name} => ${body})[0]`;
}
