import { Option } from "commander";
import { auditActions } from "../../control/store/audit-actions.ts";
import { roles } from "../../server/access/roles.ts";
import type { AuditOptions } from "../remote/audit.ts";
import { type RemoteOptions, withRemoteOptions } from "../remote/options.ts";
import type { AddCommand } from "./add-command.ts";
import { parseTime, wholeNumber } from "./flag-values.ts";

const load = () => import("../remote/access.ts");

export const addAccessCommands: AddCommand = (program) => {
  const tokens = program.command("tokens").description("add and withdraw a runner's tokens, as an admin");

  withRemoteOptions(tokens.command("list"))
    .description("list them, by name")
    .option("--json", "print them as a JSON array")
    .action(async (options: RemoteOptions) => (await load()).listTokens(options));

  withRemoteOptions(tokens.command("add"))
    .description("make a token, and print it this once")
    .argument("<name>", "who or what it is for")
    .addOption(new Option("--role <role>", "what it may do").choices(roles).default("viewer"))
    .action(async (name: string, options: RemoteOptions & { role: string }) =>
      (await load()).addToken(name, options),
    );

  withRemoteOptions(tokens.command("withdraw"))
    .description("withdraw a token, and end its sessions")
    .argument("<name>", "the token's name or id")
    .action(async (name: string, options: RemoteOptions) => (await load()).withdrawToken(name, options));

  const people = program.command("people").description("see who has signed in with OIDC, as an admin");

  withRemoteOptions(people.command("list"))
    .description("list those who have a session")
    .option("--json", "print them as a JSON array")
    .action(async (options: RemoteOptions) => (await load()).listPeople(options));

  withRemoteOptions(people.command("sign-out"))
    .description("end all of a person's sessions")
    .argument("<name>", "their name or subject")
    .action(async (name: string, options: RemoteOptions) => (await load()).signOutPerson(name, options));

  withRemoteOptions(program.command("audit"))
    .description("show who changed what on a runner, newest first")
    .argument("[target]", "only for the topology, connection, token or file of this name, or a topology's id")
    .option("--by <name>", "only by this person or token")
    .option("--action <action>", `only this action, or a family such as token: ${auditActions.join(", ")}`)
    .option("--contains <text>", "only entries with this text")
    .option("--from <time>", "only since, such as 2026-03-03T06:00Z", parseTime)
    .option("--to <time>", "only before", parseTime)
    .option("--limit <count>", "the most entries to print", wholeNumber(1, 1_000_000), 100)
    .option("--json", "print them as JSON Lines")
    .action(async (target: string | undefined, options: AuditOptions) =>
      (await import("../remote/audit.ts")).printAudit(target, options),
    );
};
