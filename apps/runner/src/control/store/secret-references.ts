// An editor chooses where a connection leads, and so can have sent to them whatever a secret may refer to. So a
// reference reaches only what the operator has set aside for it.

import { readFileSync, statSync } from "node:fs";
import type { SecretReference } from "../../connectors/api/connection.ts";
import { codeOf, InputError, messageOf } from "../../platform/errors.ts";
import { MAX_SECRET_LENGTH } from "../../platform/limits.ts";
import { confinedTo, liesWithin } from "../../platform/paths.ts";
import { Refusal } from "../../platform/refusal.ts";
import { decodeSavedText } from "../../platform/saved-text.ts";

const PREFIX = "CASEMENT_SECRET_";

/** Refuses a reference that an editor may not make. */
export function checkReference(reference: SecretReference): void {
  if ("file" in reference) return void pathOf(reference.file);
  const allowed = process.env.CASEMENT_ALLOWED_ENV?.split(",").map((name) => name.trim());
  if (reference.env.startsWith(PREFIX) || allowed?.includes(reference.env)) return;
  throw new Refusal(
    "BAD_REQUEST",
    `A secret can't come from the variable ${reference.env}. Use one whose name starts with ${PREFIX}, ` +
      "or start the runner with this one listed in CASEMENT_ALLOWED_ENV.",
  );
}

/** `user` begins the sentence of an error, as in `The connection "db" takes the password`. */
export function readReference(reference: SecretReference, user: string): string {
  const refusal = (source: string) => new Refusal("BAD_REQUEST", `${user} from the ${source}.`);
  if ("env" in reference) {
    const value = process.env[reference.env];
    if (typeof value === "string" && value !== "") return value;
    throw refusal(`environment variable ${reference.env}, which is not set. Set it and start Casement again`);
  }
  const path = pathOf(reference.file);
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("it is no plain file");
    if (stats.size > MAX_SECRET_LENGTH) throw new Error("it is too large for a secret");
    const value = decodeSavedText(readFileSync(path)).replace(/\r?\n$/, "");
    if (value === "") throw new Error("it is empty");
    return value;
  } catch (error) {
    const why = codeOf(error) === "ENOENT" ? "CASEMENT_SECRETS_DIR has no such file" : messageOf(error);
    throw refusal(`file "${reference.file}", which can't be read: ${why}`);
  }
}

/** Refuses a folder of secrets that would put one of the runner's own files within an editor's reach. */
export function checkOutOfReach(path: string | undefined, what: string): void {
  const folder = process.env.CASEMENT_SECRETS_DIR;
  if (!folder || !path || !(liesWithin(folder, path) || liesWithin(path, folder))) return;
  throw new InputError(
    `Editors can read all of CASEMENT_SECRETS_DIR, so it must lie apart from ${what}, ${path}. Give it a folder of its own.`,
  );
}

function pathOf(file: string): string {
  const folder = process.env.CASEMENT_SECRETS_DIR;
  if (!folder) {
    throw new Refusal(
      "BAD_REQUEST",
      `A secret can come from the file "${file}" only if Casement is started with CASEMENT_SECRETS_DIR, the folder that holds it.`,
    );
  }
  try {
    return confinedTo(folder)(file);
  } catch {
    throw new Refusal(
      "BAD_REQUEST",
      `"${file}" is not a file inside CASEMENT_SECRETS_DIR. Give a path within it.`,
    );
  }
}
