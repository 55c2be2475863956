// Compiles this folder. The result is checked in, so that installing Casement needs no compiler.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sourceHash } from "./source-hash.js";

const folder = mkdtempSync(join(tmpdir(), "casement-wasm-"));
const outFile = join(folder, "scanner.wasm");
const compiler = ["--yes", "--package", "assemblyscript@0.28.20", "asc"];
const options = ["-O3", "--noAssert", "--runtime", "stub", "--enable", "simd", "--initialMemory", "4"];
execFileSync("npx", [...compiler, "wasm/index.ts", ...options, "--outFile", outFile], { stdio: "inherit" });

writeFileSync(
  "src/decoding/scanner.generated.ts",
  `// Generated from wasm/ by \`npm run generate -w packages/engine\`.
export const sourceHash = "${sourceHash()}";
export const moduleBase64 = "${readFileSync(outFile, "base64")}";
`,
);
rmSync(folder, { recursive: true });
