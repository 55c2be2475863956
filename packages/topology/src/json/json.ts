/** A JSON value. An integer past 2^53 is a bigint, and every other number is a finite number. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;

export interface JsonObject {
  [name: string]: Json;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isNumeric(value: unknown): value is number | bigint {
  return typeof value === "number" || typeof value === "bigint";
}

/** The value's own field, or null. Names such as `constructor` never reach a prototype. */
export function getField(value: Json | undefined, name: string): Json {
  return isJsonObject(value) && Object.hasOwn(value, name) ? (value[name] ?? null) : null;
}

/** Sets an own field, also one named `__proto__`, which plain assignment would take as the prototype. */
export function setField(target: JsonObject, name: string, value: Json): void {
  if (name === "__proto__") {
    Object.defineProperty(target, name, { value, enumerable: true, writable: true, configurable: true });
  } else {
    target[name] = value;
  }
}

/** The name among `names` that stands for `wanted`: itself, or else the first that differs only by case. */
export function matchField(wanted: string, names: readonly string[]): string | undefined {
  if (names.includes(wanted)) return wanted;
  const folded = wanted.trim().toLowerCase();
  return names.find((name) => name.toLowerCase() === folded);
}

const maxSafe = BigInt(Number.MAX_SAFE_INTEGER);

/** An integer in the form that `Json` gives it. */
export function fromBigInt(value: bigint): number | bigint {
  return value > maxSafe || value < -maxSafe ? value : Number(value);
}

/** Reads the text of a number. Only plain digits stay exact past 2^53; what a double can't hold is null. */
export function parseNumber(text: string): number | bigint | null {
  const value = Number(text);
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  if (!Number.isFinite(value)) return null;
  return /^[-+]?\d+$/.test(text) ? BigInt(text) : value;
}

/** Equality by content, without converting types. The order of an object's fields plays no part. */
export function jsonEqual(a: Json, b: Json): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object") {
    // A bigint and a number compare by their exact values.
    return typeof a !== typeof b && isNumeric(a) && isNumeric(b) && a <= b && a >= b;
  }
  if (a === null || b === null) return false;
  if (Array.isArray(a) || Array.isArray(b)) {
    return (
      Array.isArray(a) &&
      Array.isArray(b) &&
      a.length === b.length &&
      a.every((item, index) => jsonEqual(item, b[index] ?? null))
    );
  }
  const names = Object.keys(a);
  return (
    names.length === Object.keys(b).length &&
    names.every((name) => Object.hasOwn(b, name) && jsonEqual(a[name] ?? null, b[name] ?? null))
  );
}
