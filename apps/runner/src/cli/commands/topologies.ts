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

  withRemoteOptions(program.command("import"))
    .description("add a file to a runner as a new draft, and deploy nothing")
    .argument("<topology>", "the topology's JSON file")
    .action(async (path: string, options: RemoteOptions) => (await load()).importFile(path, options));

  withRemoteOptions(program.command("rename"))
    .description("give a topology another name. It keeps its state, and goes on running")
    .argument("<name>", "the topology's name or id")
    .argument("<new-name>", "its new name")
    .action(async (name: string, newName: string, options: RemoteOptions) =>
      (await load()).rename(name, newName, options),
    );

  withRemoteOptions(program.command("delete"))
    .description("stop a topology, and delete it with its versions and state")
    .argument("<name>", "the topology's name or id")
    .option("--allow-loss", "agree to lose all of that")
    .action(async (name: string, options: RemoteOptions) => (await load()).deleteTopology(name, options));
};
