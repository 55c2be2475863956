import { describeReview, missingFlags } from "../remote/review-text.ts";
import type { ApplyOptions } from "./options.ts";
import type { ApplyPlan, Step } from "./plan.ts";

const REMOVAL =
  "loss: Its file is gone. It would be stopped and deleted, with its versions and all its state.";

export function describePlan({ steps, removals }: ApplyPlan): string[] {
  const count = (wanted: Step["action"]): number => steps.filter(({ action }) => action === wanted).length;
  const changes = (["create", "update", "rename"] as const).map((action) => `${count(action)} to ${action}`);
  return [
    ...steps.flatMap(describeStep),
    ...removals.flatMap(({ name, applied }) => entry("remove", `"${name}" (${applied?.file})`, [REMOVAL])),
    `Plan: ${changes.join(", ")}, ${removals.length} to remove, ${count("unchanged")} unchanged.`,
  ];
}

function describeStep({ action, local, remote, review, ownership, takesOver, rivals }: Step): string[] {
  const before = action === "rename" ? `"${remote?.name}" to ` : "";
  const edited = action === "rename" && review ? ", and update it" : "";
  const owner = remote?.applied ? `the group "${remote.applied.group}"` : "no group";
  const destinations = review?.outsideSinks.map(({ destination }) => destination).join(", ");
  return entry(action, `${before}"${local.plan.name}" (${local.file})${edited}`, [
    ...(takesOver ? [`warning: This takes over "${remote?.name}", which belongs to ${owner}.`] : []),
    ...rivals.map(
      ({ id, name }) =>
        `warning: "${name}" writes to the same places, and stays. If this takes its place, add --rename with ${id}=${local.plan.name}.`,
    ),
    ...ownership.map((change) => `note: ${change}`),
    ...(review ? describeReview(review) : []),
    ...(review?.needsConfirmation ? [`note: It would write to ${destinations}.`] : []),
  ]);
}

function entry(action: string, subject: string, details: string[]): string[] {
  return [`${action.padEnd(9)} ${subject}`, ...details.map((line) => `  ${line}`)];
}

/** What a user must add for the plan to go ahead. */
export function flagsNeeded({ steps, removals }: ApplyPlan, options: ApplyOptions): string[] {
  return [
    ...new Set(steps.flatMap(({ review }) => (review ? missingFlags(review, options) : []))),
    ...(steps.some(({ takesOver }) => takesOver) && !options.takeOver ? ["--take-over"] : []),
    ...(removals.length > 0 && !options.prune ? ["--prune"] : []),
  ];
}
