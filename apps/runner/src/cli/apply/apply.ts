import { isError, stringifyJson } from "@casement/topology";
import { CasementError, InputError } from "../../platform/errors.ts";
import { printable } from "../../platform/printable.ts";
import { callRunner } from "../remote/client.ts";
import { report } from "../remote/deploy.ts";
import { describeReview } from "../remote/review-text.ts";
import { readFolder } from "./folder.ts";
import type { ApplyOptions } from "./options.ts";
import { type ApplyPlan, makePlan, type Step, send } from "./plan.ts";
import { describePlan, flagsNeeded } from "./plan-text.ts";

/** `casement apply`. Nothing is changed unless all of the plan can go ahead. */
export async function applyFolder(folder: string, given: ApplyOptions): Promise<void> {
  const options: ApplyOptions = { ...given, via: "apply" };
  const plan = await makePlan(await readFolder(folder, options.set ?? new Map()), options);
  for (const line of describePlan(plan)) console.log(printable(line));

  const invalid = plan.steps.filter(({ review }) => review?.problems.some(isError));
  if (invalid.length > 0) {
    const files = invalid.map(({ local }) => local.file).join(", ");
    throw new InputError(printable(`Nothing was changed, as ${files} can't run on this runner.`));
  }
  const flags = flagsNeeded(plan, options).join(" and ");
  if (options.dryRun) {
    console.log(
      `Nothing was changed. Without --dry-run, this ${flags ? `needs ${flags}` : "would go ahead"}.`,
    );
    return;
  }
  if (flags) throw new InputError(`Nothing was changed. Add ${flags} to agree to the plan.`);
  await carryOut(plan, options);
}

/** After a failure at any point, the same command makes a plan for the rest. */
async function carryOut({ steps, removals }: ApplyPlan, options: ApplyOptions): Promise<void> {
  // What goes is stopped first, so that it never sends beside its successor, and deleted only once all else runs.
  for (const { id, traits } of removals)
    if (traits) await callRunner(options, "POST", ["deployments", id, "stop"]);
  try {
    await rename({ steps, removals }, options);
    for (const step of steps) await deploy(step, options);
  } catch (error) {
    if (error instanceof CasementError) {
      const kept = removals.length > 0 ? " What it removes is stopped, and not yet deleted." : "";
      error.message += ` The rest of the plan was not carried out.${kept}`;
    }
    throw error;
  }
  for (const { id, name } of removals) {
    await callRunner(options, "DELETE", ["topologies", id]);
    console.log(printable(`"${name}" (${id}) is deleted`));
  }
}

async function rename({ steps, removals }: ApplyPlan, options: ApplyOptions): Promise<void> {
  const wanted = new Set(steps.map(({ local }) => local.plan.name));
  const renames = steps.flatMap(({ action, local, remote }) =>
    action === "rename" && remote ? [{ ...remote, local }] : [],
  );
  // Two may swap their names, so one that is in the way goes by its id for a moment.
  for (const { id, name } of [...renames, ...removals]) {
    if (wanted.has(name)) await callRunner(options, "PATCH", ["topologies", id], stringifyJson({ name: id }));
  }
  for (const { id, name, local } of renames) {
    await change(id, local.file, local.plan.name, options);
    console.log(printable(`"${name}" (${id}) is renamed to "${local.plan.name}"`));
  }
}

async function deploy({ local, remote, review }: Step, options: ApplyOptions): Promise<void> {
  // Also if nothing has changed, as that calls off a pending edit that the folder no longer has.
  const reply = await send(local, { id: remote?.id }, options);
  const isNoted = remote?.applied?.group === options.group && remote.applied.file === local.file;
  if ("deployment" in reply && !isNoted) await change(reply.deployment.id, local.file, undefined, options);
  if (reply.outcome === "unchanged") return;
  const planned = new Set(review ? describeReview(review) : []);
  const status = await report(reply, options, (line) => {
    if (!planned.has(line)) console.error(printable(line));
  });
  if (status?.draftDiffers)
    console.error("note: Its draft in the app has other changes, and was left as it is.");
}

async function change(
  id: string,
  file: string,
  name: string | undefined,
  options: ApplyOptions,
): Promise<void> {
  const body = stringifyJson({ name, applied: { group: options.group, file } });
  await callRunner(options, "PATCH", ["topologies", id], body);
}
