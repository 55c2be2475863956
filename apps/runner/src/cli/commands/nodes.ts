import { type Command, InvalidArgumentError, Option } from "commander";
import type { NodeOptions } from "../remote/nodes.ts";
import { withRemoteOptions } from "../remote/options.ts";
import type { AddCommand } from "./add-command.ts";
import { wholeNumber } from "./flag-values.ts";

type Action = keyof typeof import("../remote/nodes.ts");

export const addNodeCommands: AddCommand = (program) => {
  const add = (command: string, action: Action, description: string): Command =>
    withRemoteOptions(program.command(command))
      .description(description)
      .argument("<name>", "the deployment's name or id")
      .argument("<node>", "the node's id")
      .action(async (name: string, node: string, options: NodeOptions) =>
        (await import("../remote/nodes.ts"))[action](name, node, options),
      );

  add("table", "printTable", "print what a deployment's table sink holds").addOption(
    new Option("--format <format>", "how rows are written").choices(["jsonl", "csv"]).default("jsonl"),
  );

  add("logs", "printLogs", "print the latest that a deployment's script has logged");

  add("source", "printSource", "print the address and the token of an HTTP source, as JSON").option(
    "--renew",
    "first withdraw the tokens of all the deployment's sources",
  );

  add("tasks", "controlTasks", "steer a running HTTP sink, until the next deploy")
    .option("--skip <task>", "give up a stuck task", wholeNumber(0, Number.MAX_SAFE_INTEGER))
    .option("--concurrency <count>", "how many requests may be under way", wholeNumber(1, 10_000))
    .option("--rate-limit <count>", "the most requests a second", parseRate)
    .option("--no-rate-limit", "lift that limit");
};

function parseRate(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Give a number above 0.");
}
