import { type RemoteOptions, withRemoteOptions } from "../remote/options.ts";
import type { AddCommand } from "./add-command.ts";
import { parseVersion } from "./deploy.ts";

const load = () => import("../remote/components.ts");
const NAME = "the component's name";

export const addComponentsCommand: AddCommand = (program) => {
  const components = program.command("components").description("manage a runner's library of components");

  withRemoteOptions(components.command("list"))
    .description("list them, or one's versions and the topologies that use each")
    .argument("[name]", NAME)
    .option("--json", "print JSON")
    .action(async (name: string | undefined, options: RemoteOptions) => {
      const { listComponents, listVersions } = await load();
      await (name === undefined ? listComponents(options) : listVersions(name, options));
    });

  withRemoteOptions(components.command("pull"))
    .description("print a component as a file")
    .argument("<name>", NAME)
    .argument("[version]", "a version's number (default: the latest)", parseVersion)
    .action(async (name: string, version: number | undefined, options: RemoteOptions) =>
      (await load()).pullComponent(name, version, options),
    );

  withRemoteOptions(components.command("save"))
    .description("save a component's file as its next version, if it has changed")
    .argument("<file>", "the component's file")
    .action(async (file: string, options: RemoteOptions) => (await load()).saveComponent(file, options));

  withRemoteOptions(components.command("update"))
    .description("show what the latest versions would change in a topology's file")
    .argument("<topology>", "the topology's file")
    .argument("[name]", "only this component")
    .option("--yes", "write the changes to the file")
    .action(async (file: string, name: string | undefined, options: RemoteOptions) =>
      (await load()).updateFile(file, name, options),
    );

  withRemoteOptions(components.command("delete"))
    .description("delete a component with all its versions. Topologies keep their copies")
    .argument("<name>", NAME)
    .action(async (name: string, options: RemoteOptions) => (await load()).deleteComponent(name, options));
};
