import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { context } from "esbuild";

const rootPackage = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));

/** Folders of plain files that the bundle reads at run time, each by its name under dist/. */
const assets = { java: "../../packages/kafka-streams/java" };

process.chdir(fileURLToPath(new URL(".", import.meta.url)));
rmSync("dist", { recursive: true, force: true });
for (const [name, folder] of Object.entries(assets)) {
  if (existsSync(folder)) cpSync(folder, `dist/${name}`, { recursive: true });
}

/**
 * Under `npm run dev`, tells the parent process that there is a new bundle to run.
 * @param {import("esbuild").BuildResult} result
 */
function announce({ errors }) {
  if (errors.length === 0) process.send?.("built");
}

const bundler = await context({
  absWorkingDir: process.cwd(),
  // Each process or worker has an entry, and its bundle stands directly in dist/, as do all the chunks.
  entryPoints: readdirSync("src/entries").map((file) => `src/entries/${file}`),
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  sourcemap: "linked",
  sourcesContent: false,
  // The published package depends only on what can't be bundled: native and WebAssembly modules.
  external: Object.keys(rootPackage.dependencies),
  // Bundled CommonJS libraries still call require() for Node's own modules.
  banner: {
    js: 'import { createRequire as createBundleRequire } from "node:module"; const require = createBundleRequire(import.meta.url);',
  },
  logLevel: "warning",
  plugins: [{ name: "announce", setup: (build) => build.onEnd(announce) }],
});

if (process.argv.includes("--watch")) {
  await bundler.watch();
} else {
  await bundler.rebuild().catch(() => process.exit(1));
  await bundler.dispose();
}
