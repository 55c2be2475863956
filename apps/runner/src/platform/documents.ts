import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { isJsonObject, parseJson, stringifyJson } from "@casement/topology";
import { CasementError, codeOf, messageOf, notJson } from "./errors.ts";

/*
 * The runner stores small JSON documents, one to a file. They are read and written synchronously, so that a
 * check and the write that depends on it can't be parted by another request.
 */

/** The format of the data folder, and of each document in it. */
export const DATA_FORMAT = 1;

/** Null if there is no such file. */
export function readDocument<T>(path: string): T | null {
  let stored: unknown;
  try {
    stored = parseJson(readFileSync(path, "utf8"));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return null;
    throw unreadable(path, error instanceof SyntaxError ? `it is ${notJson(error)}` : messageOf(error));
  }
  if (!isJsonObject(stored) || typeof stored.format !== "number")
    throw unreadable(path, "it names no format");
  const { format, ...content } = stored;
  if (format > DATA_FORMAT) {
    throw new CasementError(
      `${path} has format ${format}, and this release reads up to format ${DATA_FORMAT}. Upgrade Casement.`,
    );
  }
  return content as T;
}

/** After a crash the file holds either the old document or the new one. Only its owner can read it. */
export function writeDocument(path: string, content: object): void {
  const staged = `${path}.staged`;
  try {
    const firstCreated = mkdirSync(dirname(path), { recursive: true });
    rmSync(staged, { force: true });
    const text = `${stringifyJson({ format: DATA_FORMAT, ...content })}\n`;
    writeFileSync(staged, text, { mode: 0o600, flag: "wx", flush: true });
    renameSync(staged, path);
    syncFolder(dirname(path));
    if (firstCreated !== undefined) syncFolder(dirname(firstCreated));
  } catch (error) {
    const remedy = codeOf(error) === "ENOSPC" ? " Free some disk space and try again." : "";
    throw new CasementError(`Could not save ${path}: ${messageOf(error)}.${remedy}`, { cause: error });
  }
}

/** Makes a rename last through a power cut. Windows can't open a folder, and has no need to. */
export function syncFolder(path: string): void {
  if (process.platform === "win32") return;
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** The names in a folder, or none if it doesn't exist. */
export function listFolder(path: string): string[] {
  try {
    return readdirSync(path);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw error;
  }
}

function unreadable(path: string, reason: string): CasementError {
  return new CasementError(`${path} can't be read (${reason}). Restore it from a backup, or remove it.`);
}

/** Of the documents `1.json`, `2.json` and so on, the highest first. */
export function numbersIn(folder: string): number[] {
  return listFolder(folder)
    .filter((name) => /^\d+\.json$/.test(name))
    .map((name) => Number.parseInt(name, 10))
    .sort((a, b) => b - a);
}
