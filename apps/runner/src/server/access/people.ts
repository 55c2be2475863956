import type { Actor, AuditLog } from "../../control/store/audit-log.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Access } from "./access.ts";
import type { User } from "./roles.ts";

export interface SignedInPerson extends User {
  subject: string;
  /** Their latest sign-in. */
  signedInAt: number;
  expiresAt: number;
}

/** Those who have a session from the provider, by name. */
export function listPeople(access: Access): SignedInPerson[] {
  const people = new Map<string, SignedInPerson>();
  for (const session of access.sessions.list()) {
    const user = access.userFor(session);
    const times = { signedInAt: session.startedAt, expiresAt: session.expiresAt };
    if (user?.subject) people.set(user.subject, { ...user, subject: user.subject, ...times });
  }
  return [...people.values()].sort((a, b) => a.name.localeCompare(b.name));
}

/** Ends all their sessions. They can sign in again for as long as the provider gives them a role. */
export function signOutPerson(
  { access, audit }: { access: Access; audit: AuditLog },
  nameOrSubject: string,
  actor: Actor,
): SignedInPerson[] {
  const people = listPeople(access).filter(({ name, subject }) => [name, subject].includes(nameOrSubject));
  if (people.length === 0) throw new Refusal("NOT_FOUND", `"${nameOrSubject}" is not signed in.`);
  for (const { name, subject } of people) {
    access.endSessions((session) => "person" in session && session.person.subject === subject);
    audit.record(actor, { action: "session.end", target: name });
  }
  return people;
}
