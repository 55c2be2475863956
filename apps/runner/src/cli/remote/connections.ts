import { text } from "node:stream/consumers";
import { getField, type Json, parseJson, stringifyJson } from "@casement/topology";
import type { ConnectionTest } from "../../connectors/api/connection.ts";
import type { ConnectionView } from "../../connectors/connections.ts";
import { CasementError, InputError, notJson } from "../../platform/errors.ts";
import { printable } from "../../platform/printable.ts";
import { readDocumentFile } from "../run/topology-file.ts";
import { callRunner } from "./client.ts";
import type { RemoteOptions } from "./options.ts";
import { printList } from "./text.ts";

export async function listConnections(options: RemoteOptions & { json?: boolean }): Promise<void> {
  const connections = await callRunner<ConnectionView[]>(options, "GET", ["connections"]);
  printList(connections, options, ["NAME", "KIND", "ADDRESS"], (each) => [
    each.name,
    each.kind,
    addressOf(each),
  ]);
}

function addressOf(connection: ConnectionView): string {
  switch (connection.kind) {
    case "kafka":
      return connection.brokers.join(",");
    case "postgres":
      return `${connection.host}:${connection.port}/${connection.database}`;
    case "http":
      return connection.origin;
  }
}

export async function saveConnections(file: string, options: RemoteOptions): Promise<void> {
  for (const { name, connection } of await readConnections(file)) {
    try {
      await callRunner(options, "PUT", ["connections", name], stringifyJson(connection));
    } catch (error) {
      if (error instanceof CasementError)
        error.message = printable(`"${name}" was not saved. ${error.message}`);
      throw error;
    }
    console.log(printable(`"${name}" is saved`));
  }
}

/** No error quotes the file, as it may hold a secret. */
async function readConnections(file: string): Promise<{ name: string; connection: Json }[]> {
  if (/^\s*[[{]/.test(file)) throw new InputError("Give a file's name, or - and the JSON on standard input.");
  const content = file === "-" ? await text(process.stdin) : await readDocumentFile(file, "connection file");
  const source = file === "-" ? "Standard input" : file;
  let document: Json;
  try {
    document = parseJson(content);
  } catch (error) {
    throw new InputError(`${source} is ${notJson(error)}.`);
  }
  return (Array.isArray(document) ? document : [document]).map((connection) => {
    const name = getField(connection, "name");
    if (typeof name === "string" && name !== "") return { name, connection };
    throw new InputError(`${source} has a connection with no "name".`);
  });
}

export async function tryConnection(name: string, options: RemoteOptions): Promise<void> {
  const path = ["connections", name, "test"];
  const { ok, message, lacks = [] } = await callRunner<ConnectionTest>(options, "POST", path);
  if (!ok) throw new CasementError(printable(message));
  console.log(printable(message));
  for (const lack of lacks) console.error(printable(`note: ${lack.message} ${lack.statement}`));
}

export async function deleteConnection(
  name: string,
  options: RemoteOptions & { force?: boolean },
): Promise<void> {
  await callRunner({ ...options, query: { force: options.force ?? false } }, "DELETE", ["connections", name]);
  console.log(printable(`"${name}" is deleted`));
}
