import { type Command, InvalidArgumentError } from "commander";
import type { LetterOptions } from "../remote/letters.ts";
import { withRemoteOptions } from "../remote/options.ts";
import type { AddCommand } from "./add-command.ts";
import { parseTime, repeated } from "./flag-values.ts";

const remote = () => import("../remote/letters.ts");

export const addLettersCommand: AddCommand = (program) => {
  const letters = program
    .command("letters")
    .description("look at a deployment's dead letters, and send them again");
  const add = (name: string, description: string, isDefault = false): Command =>
    withRemoteOptions(letters.command(name, { isDefault }))
      .description(description)
      .argument("<name>", "the deployment's name or id, or with --state the topology's file")
      .option("--state <folder>", "the letters of `casement run --state`, and not of a runner");

  add("causes", "print how many letters wait, by cause", true)
    .option("--json", "print the answer as the HTTP API gives it")
    .action(async (name: string, options: LetterOptions) => (await remote()).printCauses(name, options));

  withSelection(add("list", "print letters as JSON Lines")).action(
    async (name: string, options: LetterOptions) => (await remote()).printLetters(name, options),
  );

  withSelection(add("send", "send letters through again, once"))
    .option("--replace <text>", "mend each letter's text first. Give it once for each --with", repeated)
    .option("--with <text>", "what takes its place", repeated)
    .option("--regex", "take each --replace as a regular expression")
    .option("--text <text>", "a new text for the one letter that --id names")
    .option("--key-field <name>", "the field that gives a key to a letter that has none")
    .option("--anyway", "also send letters that carry a warning")
    .option("--dry-run", "say what would happen, and send nothing")
    .action(async (name: string, options: LetterOptions) => (await remote()).sendLetters(name, options));

  withSelection(add("discard", "remove letters without sending them"))
    .option("--all", "remove all of them")
    .action(async (name: string, options: LetterOptions) => (await remote()).discardLetters(name, options));
};

function withSelection(command: Command): Command {
  return command
    .option("--cause <ids>", "only letters of these causes, with commas between", numbers)
    .option("--id <ids>", "only these letters", numbers)
    .option("--contains <text>", "only those with this in their text or key")
    .option("--from <time>", "only those dropped since, such as 2026-03-03T06:00Z", parseTime)
    .option("--to <time>", "only those dropped before", parseTime);
}

function numbers(text: string, earlier: number[] = []): number[] {
  if (/^\d+(,\d+)*$/.test(text)) return [...earlier, ...text.split(",").map(Number)];
  throw new InvalidArgumentError("Give whole numbers, with commas between them.");
}
