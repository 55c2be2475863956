import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";

/** Tells whether the compiled scanner is that of the present source. */
export function sourceHash() {
  const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8").replaceAll("\r", "");
  const sources = readdirSync(new URL(".", import.meta.url)).filter((name) => name.endsWith(".ts"));
  return createHash("sha256")
    .update([...sources.sort(), "../src/decoding/layout.ts"].map(read).join(""))
    .digest("hex");
}
