import type { Command } from "commander";
import { DEFAULT_DATA_FOLDER } from "../../control/store/default-folder.ts";
import type { ExportOptions } from "../export/export.ts";
import { parseName, setOption } from "./parameters.ts";
import { addInput, connectionOption, parseBrokers } from "./run.ts";

export function addExportCommand(program: Command): void {
  program
    .command("export")
    .description("write a topology out as a Maven project on Kafka Streams")
    .argument("<topology>", "the topology's JSON file, or a .sql file")
    .addOption(setOption())
    .option("--name <name>", "in place of the topology's name, which also names the application", parseName)
    .requiredOption("--out <folder>", "where the project goes")
    .option("--force", "write over an earlier export in that folder")
    .option("--input <source=file>", "take a source's sample for the project's test from a file", addInput)
    .option(
      "--brokers <host:port>",
      "the project's Kafka brokers, from which topics are sampled too",
      parseBrokers,
    )
    .addOption(connectionOption())
    .option("--data <folder>", "a runner's data folder, for its named connections", DEFAULT_DATA_FOLDER)
    .action(async (path: string, options: ExportOptions) => {
      const { exportTopology } = await import("../export/export.ts");
      await exportTopology(path, options);
    });
}
