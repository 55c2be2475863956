import { printable } from "../../platform/printable.ts";
import type { SignedInPerson } from "../../server/access/people.ts";
import type { TokenView } from "../../server/access/token-store.ts";
import { callRunner } from "./client.ts";
import type { ListOptions, RemoteOptions } from "./options.ts";
import { printList } from "./text.ts";

export async function listTokens(options: ListOptions): Promise<void> {
  type Reply = { tokens: TokenView[]; fileProblem: string | null };
  const { tokens, fileProblem } = await callRunner<Reply>(options, "GET", ["tokens"]);
  printList(tokens, options, ["ID", "NAME", "ROLE", "ADDED"], ({ id, name, role, added }) => [
    id,
    name,
    role,
    added ? `${new Date(added.at).toISOString()} by ${added.by}` : "in the runner's file or variable",
  ]);
  if (fileProblem) console.error(printable(`warning: ${fileProblem}`));
}

/** Standard output has the token alone, so that a script can take it. */
export async function addToken(name: string, options: RemoteOptions & { role: string }): Promise<void> {
  const body = JSON.stringify({ name, role: options.role });
  const { token } = await callRunner<{ token: string }>(options, "POST", ["tokens"], body);
  console.log(printable(token));
  console.error(
    `note: "${name}" has the role ${options.role}. Keep the token now, as it is not shown again.`,
  );
}

export async function withdrawToken(wanted: string, options: RemoteOptions): Promise<void> {
  const { name, id } = await callRunner<TokenView>(options, "DELETE", ["tokens", wanted]);
  console.log(printable(`"${name}" (${id}) is withdrawn`));
}

export async function listPeople(options: ListOptions): Promise<void> {
  const people = await callRunner<SignedInPerson[]>(options, "GET", ["people"]);
  printList(
    people,
    options,
    ["NAME", "ROLE", "SUBJECT", "SIGNED IN"],
    ({ name, role, subject, signedInAt }) => [name, role, subject, new Date(signedInAt).toISOString()],
  );
}

export async function signOutPerson(name: string, options: RemoteOptions): Promise<void> {
  await callRunner(options, "DELETE", ["people", name, "sessions"]);
  console.log(printable(`"${name}" is signed out`));
}
