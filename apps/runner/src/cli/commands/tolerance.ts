import { type Command, InvalidArgumentError } from "commander";
import type { Tolerance } from "../run/tolerance.ts";

type Trigger = NonNullable<Tolerance["failOn"]>[number];

/** Keyed by the type, so that a new kind of surprise can't be left out. */
const triggers: Record<Trigger, true> = {
  warning: true,
  any: true,
  "wrong-type": true,
  "missing-field": true,
  "no-match": true,
  "table-miss": true,
  "out-of-order": true,
  invalid: true,
  "no-items": true,
  limit: true,
  forgotten: true,
  "misplaced-key": true,
  "outside-range": true,
  outlier: true,
  guess: true,
  "script-error": true,
  connector: true,
};

export function withToleranceOptions(command: Command): Command {
  return command
    .option("--max-dropped <share>", "fail if more of the records are dropped, such as 0 or 0.5%", parseShare)
    .option(
      "--fail-on <surprises>",
      'fail on "warning", "any", or kinds of surprise with commas between',
      addTriggers,
    );
}

/** A bare number could mean records, a fraction or a percentage, which agree only at 0. */
function parseShare(text: string): Tolerance["maxDropped"] {
  const percent = Number.parseFloat(text);
  if (/^(0|\d+(\.\d+)?%)$/.test(text) && percent <= 100) return { percent };
  throw new InvalidArgumentError("Give 0, or a percentage up to 100%, such as 0.5%.");
}

function addTriggers(text: string, earlier: Trigger[] = []): Trigger[] {
  const given = text.split(",").map((name) => name.trim());
  if (given.every((name): name is Trigger => Object.hasOwn(triggers, name))) return [...earlier, ...given];
  throw new InvalidArgumentError(`Give any of ${Object.keys(triggers).join(", ")}.`);
}
