import { existsSync, statSync } from "node:fs";
import { type Command, InvalidArgumentError, Option } from "commander";
import { DEFAULT_DATA_FOLDER } from "../../control/store/default-folder.ts";
import type { RunOptions } from "../run/options.ts";
import { setOption } from "./parameters.ts";
import { withRangeOptions } from "./range.ts";
import { withToleranceOptions } from "./tolerance.ts";

const MAX_CHECKPOINT_MS = 30_000;

export function addRunCommand(program: Command): void {
  withToleranceOptions(withRangeOptions(program.command("run")))
    .description("run a topology here, and print what reaches its table sinks")
    .argument("<topology>", "the topology's JSON file, or a .sql file")
    .addOption(setOption())
    .option(
      "--input <source=file>",
      "read a file in place of a source's own input; may be repeated",
      addInput,
    )
    .addOption(
      new Option("--engine <name>", "what runs it").choices(["builtin", "kafka-streams"]).default("builtin"),
    )
    .option(
      "--brokers <host:port>",
      'the Kafka brokers of the connection "default", with commas between',
      parseBrokers,
    )
    .addOption(connectionOption())
    .option("--state <folder>", "keep checkpoints here, and resume from them", parseFolder)
    .option("--allow-loss", "with --state: agree to lose what an edit of the topology would drop")
    .option(
      "--checkpoint-ms <ms>",
      "the time between checkpoints and Kafka commits (default: 1000)",
      parseInterval,
    )
    .option("--final", "print each table's rows once, at the end, in place of its changes")
    .option("--until-caught-up", "stop at the inputs' present ends, and leave open windows open")
    .addOption(
      // Saved positions would pass records that the sinks never got.
      new Option("--sinks-off", "a trial: write to no sink but tables").conflicts("state"),
    )
    .option("--data <folder>", "a runner's data folder, for its named connections", DEFAULT_DATA_FOLDER)
    .action(run);
}

async function run(path: string, options: RunOptions): Promise<void> {
  const { runTopology } = await import("../run/run.ts");
  const stopper = new AbortController();
  // A second signal finds no listener, and ends the process at once.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stopper.abort());
  process.exitCode = await runTopology(path, options, {
    stdout: process.stdout,
    stderr: process.stderr,
    signal: stopper.signal,
  });
}

/** Its values are checked later, as Commander would quote a bad one, password and all. */
export function connectionOption(): Option {
  return new Option(
    "--connection <name=url>",
    "a Postgres connection, such as db=postgres://user:password@host/database; may be repeated",
  ).argParser((text, earlier: string[] = []) => [...earlier, text]);
}

export function addInput(text: string, earlier = new Map<string, string>()): Map<string, string> {
  const [, source, file] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (source === undefined || file === undefined)
    throw new InvalidArgumentError("Write it as SOURCE_ID=FILE.");
  if (earlier.has(source)) throw new InvalidArgumentError(`The source "${source}" already has an input.`);
  return earlier.set(source, file);
}

function parseFolder(path: string): string {
  if (path === "" || (existsSync(path) && !statSync(path).isDirectory())) {
    throw new InvalidArgumentError("Name a folder, which need not exist yet.");
  }
  return path;
}

function parseInterval(text: string): number {
  const ms = /^\d+$/.test(text) ? Number(text) : 0;
  // A Kafka transaction stays open from one checkpoint to the next, and times out if that is too long.
  if (ms < 1 || ms > MAX_CHECKPOINT_MS)
    throw new InvalidArgumentError(`Give 1 to ${MAX_CHECKPOINT_MS} milliseconds.`);
  return ms;
}

export function parseBrokers(text: string): string[] {
  const brokers = text.split(",").map((broker) => broker.trim());
  const isAddress = (broker: string): boolean => Number(/^[^\s/]+:0*([1-9]\d*)$/.exec(broker)?.[1]) <= 65535;
  if (!brokers.every(isAddress))
    throw new InvalidArgumentError("Write each as host:port, such as localhost:9092.");
  return brokers;
}
