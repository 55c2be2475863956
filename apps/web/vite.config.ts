import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

/** Under `npm run dev`, the runner that answers the API while Vite serves the page. */
const runner = process.env.CASEMENT_RUNNER ?? "http://127.0.0.1:4680";

/** Once imported, the SQL parser looks for its WebAssembly under a name that a build doesn't keep. It is handed the bytes instead. */
const patientSqlParser: Plugin = {
  name: "patient-sql-parser",
  transform: {
    filter: { id: /libpg-query\/wasm\/index\.js$/ },
    handler: (code) => code.replace(/^instantiate\(\);$/m, ""),
  },
};

export default defineConfig({
  plugins: [react()],
  worker: {
    format: "es",
    plugins: () => [patientSqlParser],
    // The parser asks for these only in Node.
    rolldownOptions: { external: ["node:fs", "node:crypto"] },
  },
  build: {
    target: "es2023",
    // The content security policy allows no `data:` fonts.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 2000,
    reportCompressedSize: false,
  },
  server: {
    host: "127.0.0.1",
    proxy: {
      // Host and Origin pass through unchanged, so that the runner still refuses other sites' pages.
      "^/(trpc|api)": { target: runner, ws: true },
    },
  },
});
