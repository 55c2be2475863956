// The commands for one node of a deployment.

import type { ScriptAnswer } from "@casement/engine";
import { stringifyJson } from "@casement/topology";
import type { SkipOutcome, TaskSettings } from "../../connectors/api/tasks.ts";
import type { SourceAddress } from "../../control/deployments/lifecycle/source-tokens.ts";
import { CasementError, InputError } from "../../platform/errors.ts";
import { printable } from "../../platform/printable.ts";
import { callRunner, printDownload } from "./client.ts";
import type { RemoteOptions } from "./options.ts";

export interface NodeOptions extends RemoteOptions {
  format?: string;
  renew?: boolean;
  skip?: number;
  concurrency?: number;
  /** False lifts the limit. */
  rateLimit?: number | false;
}

export async function printTable(name: string, node: string, options: NodeOptions): Promise<void> {
  const target = { ...options, query: { format: options.format } };
  const headers = await printDownload(target, ["deployments", name, "tables", node]);
  const [count, total] = [headers["casement-rows"], headers["casement-rows-total"]];
  if (count !== total)
    console.error(`note: These are the latest ${count} of ${total} rows. The sink keeps no more.`);
}

export async function printLogs(name: string, node: string, options: NodeOptions): Promise<void> {
  const path = ["deployments", name, "logs", node];
  const { logs } = await callRunner<Pick<ScriptAnswer, "logs">>(options, "GET", path);
  for (const { level, line, message } of logs.toReversed())
    console.log(printable(`${level}${line === null ? "" : ` at line ${line}`}: ${message}`));
}

export async function printSource(name: string, node: string, options: NodeOptions): Promise<void> {
  if (options.renew) await callRunner(options, "DELETE", ["deployments", name, "source-tokens"]);
  const { path, token } = await callRunner<SourceAddress>(options, "GET", [
    "deployments",
    name,
    "sources",
    node,
  ]);
  console.log(stringifyJson({ url: options.url + path, token }));
}

export async function controlTasks(name: string, node: string, options: NodeOptions): Promise<void> {
  const { skip, concurrency, rateLimit } = options;
  const path = ["deployments", name, "tasks", node];
  if (concurrency !== undefined || rateLimit !== undefined) {
    const body = JSON.stringify({ concurrency, rateLimit: rateLimit === false ? null : rateLimit });
    console.log(JSON.stringify(await callRunner<TaskSettings>(options, "PATCH", path, body)));
  } else if (skip === undefined) throw new InputError("Give --skip, --concurrency or --rate-limit.");
  if (skip === undefined) return;
  const { outcome } = await callRunner<{ outcome: SkipOutcome }>(options, "POST", [
    ...path,
    String(skip),
    "skip",
  ]);
  if (outcome === "in-flight")
    throw new CasementError(`An attempt at task ${skip} is under way. Try again when it has ended.`);
  console.log(`Task ${skip} is skipped`);
}
