import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/**
 * Runs a program from the repository's root, on this terminal, and tells whether it succeeded.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 * @returns {boolean}
 */
export function run(program, args, options = {}) {
  // On Windows npm and Maven are batch files, which only a shell can start.
  const shell = process.platform === "win32" && program !== process.execPath;
  return spawnSync(program, args, { cwd: root, stdio: "inherit", shell, ...options }).status === 0;
}

/**
 * @param {string[]} args a script's path from the repository's root, then its arguments
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 * @returns {boolean}
 */
export function runNode(args, options) {
  return run(process.execPath, args, options);
}
