import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

/** Tells whether the compiled scanner is that of the present source. */
export function sourceHash() {
  const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8").replaceAll("\r", "");
  return createHash("sha256")
    .update(read("scanner.ts"))
    .update(read("../src/decoding/layout.ts"))
    .digest("hex");
}
