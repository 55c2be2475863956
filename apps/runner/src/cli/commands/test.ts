import type { Command } from "commander";
import type { TestOptions } from "../saved-tests/test.ts";
import { withToleranceOptions } from "./tolerance.ts";

export function addTestCommand(program: Command): void {
  withToleranceOptions(program.command("test"))
    .description("check a topology against saved samples and their expected output")
    .argument("<topology>", "the topology's JSON file, or a .sql file")
    .argument("[tests...]", "files saved from a preview (default: NAME.test.json beside NAME.json)")
    .option("--update", "save what the topology gives now as the expected output")
    .action(async (path: string, tests: string[], options: TestOptions) => {
      const { testTopology } = await import("../saved-tests/test.ts");
      await testTopology(path, tests, options);
    });
}
