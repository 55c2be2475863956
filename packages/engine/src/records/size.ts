import { isDecimal, type Json } from "@casement/topology";

/** Roughly what a decoded value takes on the heap. */
export function estimateBytes(value: Json): number {
  if (typeof value === "string") return 24 + value.length;
  if (value === null || typeof value !== "object") return 16;
  if (isDecimal(value)) return 64 + value.digits.length;
  let bytes = 32;
  if (Array.isArray(value))
    for (let at = 0; at < value.length; at++) bytes += estimateBytes(value[at] as Json);
  else for (const name in value) bytes += 8 + estimateBytes(value[name] ?? null);
  return bytes;
}
