import { createReadStream, statSync } from "node:fs";
import { basename } from "node:path";
import type { FileInfo } from "../../control/store/files.ts";
import { InputError } from "../../platform/errors.ts";
import { printable } from "../../platform/printable.ts";
import { callRunner, printDownload } from "./client.ts";
import type { RemoteOptions } from "./options.ts";
import { printList } from "./text.ts";

export interface FileOptions extends RemoteOptions {
  topology?: string;
  json?: boolean;
}

const targetOf = (options: FileOptions) => ({ ...options, query: { topology: options.topology } });

function routeOf(path: string): string[] {
  const parts = path.split("/");
  // A URL would resolve these, and so lead to another route.
  if (parts.some((part) => ["", ".", ".."].includes(part)))
    throw new InputError(printable(`"${path}" is no path on a runner. Give one such as data/orders.csv.`));
  return ["files", ...parts];
}

export async function listFiles(options: FileOptions): Promise<void> {
  const files = await callRunner<FileInfo[]>(targetOf(options), "GET", ["files"]);
  printList(files, options, ["PATH", "BYTES", "MODIFIED"], ({ path, bytes, modifiedAt }) => [
    path,
    String(bytes),
    new Date(modifiedAt).toISOString(),
  ]);
}

export async function printFile(path: string, options: FileOptions): Promise<void> {
  await printDownload(targetOf(options), routeOf(path));
}

export async function putFile(local: string, path: string | undefined, options: FileOptions): Promise<void> {
  if (!statSync(local, { throwIfNoEntry: false })?.isFile())
    throw new InputError(`There is no file ${local} to upload.`);
  const route = routeOf(path ?? basename(local));
  const stored = await callRunner<FileInfo>(targetOf(options), "PUT", route, createReadStream(local));
  console.log(printable(`"${stored.path}" is stored`));
}

export async function deleteFile(path: string, options: FileOptions): Promise<void> {
  await callRunner(targetOf(options), "DELETE", routeOf(path));
  console.log(printable(`"${path}" is deleted`));
}
