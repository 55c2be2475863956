import { type Command, InvalidArgumentError, Option } from "commander";
import { DEFAULT_HOST, DEFAULT_PORT } from "../../server/default-address.ts";

export interface RemoteOptions {
  url: string;
  /** How the runner's audit log names this client. */
  via?: "command" | "apply";
}

/** What every command that drives a runner takes. The token is no flag, as others can read a command line. */
export function withRemoteOptions(command: Command): Command {
  const url = new Option("--url <address>", "the runner's address")
    .env("CASEMENT_URL")
    .default(`http://${DEFAULT_HOST}:${DEFAULT_PORT}`)
    .argParser(origin);
  return command.addOption(url).addHelpText("after", "\nIf the runner needs a token, set CASEMENT_TOKEN.");
}

export interface ListOptions extends RemoteOptions {
  json?: boolean;
  owner?: string;
  tag?: string[];
}

export function withOwnershipOptions(command: Command): Command {
  return command
    .option("--owner <owner>", "only those of this owner")
    .option("--tag <tag>", "only those with this tag; may be repeated", (tag, earlier: string[] = []) => [
      ...earlier,
      tag,
    ]);
}

function origin(text: string): string {
  if (URL.canParse(text) && /^https?:$/.test(new URL(text).protocol)) return new URL(text).origin;
  throw new InvalidArgumentError(`Give an address such as http://${DEFAULT_HOST}:${DEFAULT_PORT}.`);
}
