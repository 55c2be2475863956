import { fileURLToPath } from "node:url";

/** It runs the bundle, which `npm test` builds first. After a change, run `npm run build`. */
export const COMMAND = fileURLToPath(new URL("../../bin/casement.js", import.meta.url));
