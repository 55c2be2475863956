import type { Command } from "commander";
import type { FileOptions } from "../remote/files.ts";
import { withRemoteOptions } from "../remote/options.ts";
import type { AddCommand } from "./add-command.ts";

const load = () => import("../remote/files.ts");

export const addFilesCommand: AddCommand = (program) => {
  const files = program.command("files").description("manage the files on a runner");
  const add = (name: string, description: string): Command =>
    withRemoteOptions(files.command(name))
      .description(description)
      .option("--topology <name>", "this topology's own uploads, before the shared files");

  add("list", "list them")
    .option("--json", "print them as a JSON array")
    .action(async (options: FileOptions) => (await load()).listFiles(options));

  add("get", "print one, such as a sink's output")
    .argument("<path>", "its path on the runner")
    .action(async (path: string, options: FileOptions) => (await load()).printFile(path, options));

  add("put", "store one, whole or not at all")
    .argument("<file>", "the file to send")
    .argument("[path]", "its path on the runner (default: its name)")
    .action(async (file: string, path: string | undefined, options: FileOptions) =>
      (await load()).putFile(file, path, options),
    );

  add("delete", "delete one that no deployment uses")
    .argument("<path>", "its path on the runner")
    .action(async (path: string, options: FileOptions) => (await load()).deleteFile(path, options));
};
