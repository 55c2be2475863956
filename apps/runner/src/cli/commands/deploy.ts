import { type Command, InvalidArgumentError } from "commander";
import type { DeployOptions, RollbackOptions } from "../remote/deploy.ts";
import { withRemoteOptions } from "../remote/options.ts";
import type { AddCommand } from "./add-command.ts";
import { parseName, setOption } from "./parameters.ts";
import { withRangeOptions } from "./range.ts";

export const addDeployCommand: AddCommand = (program) => {
  withAgreements(withRemoteOptions(withRangeOptions(program.command("deploy"))))
    .description("deploy a topology on a runner, in place of the one of the same name")
    .argument("<topology>", "the topology's JSON file, or a .sql file")
    .addOption(setOption())
    .option("--name <name>", "deploy it under this name, in place of its own", parseName)
    .option("--id <id>", "the topology to replace, if it has another name")
    .option("--separate", "make a new topology, though a deployed one has the same input and outputs")
    .option("--upload", "send the files that its sources read with it, from beside the topology")
    .option("--sinks-off", "a trial: only table sinks get records, and the real state is left alone")
    .option("--shadow", "run it beside the live version with its sinks off, and compare the two")
    .option("--reset", "forget all state and positions, and read the input again")
    .action(async (path: string, options: DeployOptions) => {
      const { deployFile } = await import("../remote/deploy.ts");
      await deployFile(path, options);
    });
};

export const addRollbackCommand: AddCommand = (program) => {
  withAgreements(withRemoteOptions(program.command("rollback")))
    .description("go back to an earlier version of a deployment, with the state that it had")
    .argument("<name>", "the topology's name or id")
    .option("--to <version>", "the version's number (default: the one before)", parseVersion)
    .action(async (name: string, options: RollbackOptions) => {
      const { rollBack } = await import("../remote/deploy.ts");
      await rollBack(name, options);
    });
};

export function withAgreements(command: Command): Command {
  return command
    .option("--dry-run", "print the review, and change nothing")
    .option("--yes", "agree to write to Kafka topics, Postgres tables and HTTP endpoints")
    .option("--allow-loss", "agree to lose the state, posts or output that the review names")
    .option("--rebuild", "rebuild state from the input where that can be done, even with --allow-loss")
    .option("--no-rebuild", "do without a rebuild, and lose that state")
    .option("--no-wait", "don't wait for it to start");
}

export function parseVersion(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a version's number, such as 3.");
}
