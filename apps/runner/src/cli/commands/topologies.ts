import {
  type ListOptions,
  type RemoteOptions,
  withOwnershipOptions,
  withRemoteOptions,
} from "../remote/options.ts";
import type { AddCommand } from "./add-command.ts";
import { parseVersion } from "./deploy.ts";

const load = () => import("../remote/topologies.ts");

export const addTopologyCommands: AddCommand = (program) => {
  withOwnershipOptions(withRemoteOptions(program.command("list")))
    .description("list a runner's topologies, with their owners and tags")
    .option("--json", "print them as a JSON array")
    .action(async (options: ListOptions) => (await load()).listTopologies(options));

  withRemoteOptions(program.command("versions"))
    .description("list a deployment's versions, newest first")
    .argument("<name>", "the topology's name or id")
    .option("--json", "print them as a JSON array")
    .action(async (name: string, options: RemoteOptions) => (await load()).listVersions(name, options));

  withRemoteOptions(program.command("pull"))
    .description("print a runner's topology as a file, for git or for `casement export`")
    .argument("<name>", "the topology's name or id")
    .argument("[version]", "a version's number (default: the draft)", parseVersion)
    .action(async (name: string, version: number | undefined, options: RemoteOptions) =>
      (await load()).pull(name, version, options),
    );

  withRemoteOptions(program.command("delete"))
    .description("stop a topology, and delete it with its versions and state")
    .argument("<name>", "the topology's name or id")
    .option("--allow-loss", "agree to lose all of that")
    .action(async (name: string, options: RemoteOptions) => (await load()).deleteTopology(name, options));
};
