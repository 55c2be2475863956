import type { Command } from "commander";
import type { Variation } from "../run/topology-file.ts";
import { setOption } from "./parameters.ts";

export function addValidateCommand(program: Command): void {
  program
    .command("validate")
    .description("check a topology, and name each problem with its remedy")
    .argument("<topology>", "the topology's JSON file, or a .sql file")
    .addOption(setOption())
    .action(async (path: string, options: Variation) => {
      const { readTopologyFile, requirePlan } = await import("../run/topology-file.ts");
      const { Reporter } = await import("../run/report.ts");
      const plan = requirePlan(path, await readTopologyFile(path, options), new Reporter(process.stderr).say);
      console.log(`${path} is valid: ${plan.nodes.length} nodes, ${plan.edges.length} edges.`);
    });
}
