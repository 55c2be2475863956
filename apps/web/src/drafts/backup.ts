import { readStored, writeStored } from "../shell/storage.ts";
import type { Unsaved } from "./saver.ts";

// The number is the format's version.
const keyOf = (id: string): string => `casement.unsaved.1.${id}`;

/** Keeps unsaved edits in the browser, or forgets them. False if the browser has no room. */
export function writeBackup(id: string, unsaved: Unsaved | null): boolean {
  return writeStored(keyOf(id), unsaved && JSON.stringify(unsaved));
}

export function readBackup(id: string): Unsaved | null {
  try {
    const backup = JSON.parse(readStored(keyOf(id)) ?? "null");
    return typeof backup?.latest === "string" && Number.isInteger(backup.baseRevision) ? backup : null;
  } catch {
    return null;
  }
}
