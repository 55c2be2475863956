import type { DeployOptions } from "../remote/deploy.ts";
import { withRemoteOptions } from "../remote/options.ts";
import type { AddCommand } from "./index.ts";

export const addDeployCommand: AddCommand = (program) => {
  withRemoteOptions(program.command("deploy"))
    .description("deploy a topology on a runner, in place of the one of the same name")
    .argument("<topology>", "the topology's JSON file")
    .option("--id <id>", "the topology to replace, if it has another name")
    .option("--upload", "first upload the files that its sources read, from beside the topology")
    .option("--yes", "agree to write to Kafka topics and HTTP endpoints")
    .option("--sinks-off", "a trial: only table sinks get records, and the real state is left alone")
    .option("--reset", "forget all state and positions, and read the input again")
    .option("--no-wait", "don't wait for it to start")
    .action(async (path: string, options: DeployOptions) => {
      const { deployFile } = await import("../remote/deploy.ts");
      await deployFile(path, options);
    });
};
