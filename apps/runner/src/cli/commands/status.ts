import type { DeploymentStatus } from "../../control/deployments/status/status.ts";
import { CasementError, InputError } from "../../platform/errors.ts";
import { type ListOptions, withOwnershipOptions, withRemoteOptions } from "../remote/options.ts";
import type { AddCommand } from "./add-command.ts";

export const addStatusCommand: AddCommand = (program) => {
  withOwnershipOptions(withRemoteOptions(program.command("status")))
    .description("show a runner's deployments, and fail if one is in trouble")
    .argument("[name]", "one deployment's name or id")
    .option("--json", "print all that the runner knows of them, as a JSON array")
    .action(showStatus);
};

async function showStatus(name: string | undefined, options: ListOptions): Promise<void> {
  const { stringifyJson } = await import("@casement/topology");
  const { callRunner } = await import("../remote/client.ts");
  const { describeSurprises, statusTable } = await import("../remote/text.ts");
  const path = name === undefined ? ["deployments"] : ["deployments", name];
  const { owner, tag } = options;
  const isFiltered = owner !== undefined || tag !== undefined;
  if (isFiltered && name !== undefined)
    throw new InputError("Give a name, or --owner and --tag, but not both.");
  const statuses = [
    await callRunner<DeploymentStatus | DeploymentStatus[]>(
      { ...options, query: { owner, tag } },
      "GET",
      path,
    ),
  ].flat();
  // A check that is misspelt must not pass.
  if (isFiltered && statuses.length === 0)
    throw new InputError("No deployment has this owner and these tags.");
  if (options.json) console.log(stringifyJson(statuses, 2));
  else console.log(statuses.length === 0 ? "Nothing has been deployed." : statusTable(statuses));
  // Most deployments have a guess, and a script that reads the table should not meet it.
  if (!options.json) for (const line of describeSurprises(statuses, "info")) console.error(line);

  const troubled = statuses.filter(({ state }) => ["failed", "restarting", "outage"].includes(state)).length;
  if (troubled > 0) {
    throw new CasementError(
      `${troubled} ${troubled === 1 ? "deployment is" : "deployments are"} in trouble.`,
    );
  }
}
