import { writeFile } from "node:fs/promises";
import type { Command } from "commander";
import { CasementError, InputError, messageOf } from "../../platform/errors.ts";
import { parseName } from "./parameters.ts";

export function addSqlCommand(program: Command): void {
  program
    .command("sql")
    .description("draw SQL as a topology")
    .argument("<file>", "the SQL: its tables, views and queries")
    .option("--out <file>", "where the topology's JSON goes, in place of standard output")
    .option("--name <name>", "the topology's name, in place of the file's", parseName)
    .action(async (path: string, { out, name }: { out?: string; name?: string }) => {
      if (out !== undefined && /\.sql$/i.test(out))
        throw new InputError(`--out names where the JSON goes, and ${out} would be taken for SQL.`);
      const { readDocumentFile } = await import("../run/topology-file.ts");
      const { drawSqlFile } = await import("../run/sql-file.ts");
      const { serializeTopology } = await import("@casement/topology");
      const topology = await drawSqlFile(path, await readDocumentFile(path, "SQL"), {
        name,
        validation: "all",
      });
      const json = serializeTopology(topology);
      if (out === undefined) return void process.stdout.write(json);
      await writeFile(out, json).catch((cause: unknown) => {
        throw new CasementError(`The topology can't be written to ${out}: ${messageOf(cause)}`, { cause });
      });
      console.error(`Wrote ${out}: ${topology.nodes.length} nodes, ${topology.edges.length} edges.`);
    });
}
