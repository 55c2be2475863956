// Runs turbo with its telemetry off, which only an environment variable can do for one project.
import { runNode } from "./command.js";

const env = { ...process.env, TURBO_TELEMETRY_DISABLED: "1" };
process.exit(runNode(["node_modules/turbo/bin/turbo", ...process.argv.slice(2)], { env }) ? 0 : 1);
