import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { readDocument, writeDocument } from "../../platform/documents.ts";
import { messageOf } from "../../platform/errors.ts";
import type { Log } from "../../platform/log.ts";
import type { Person } from "./provider-settings.ts";
import { digestOf } from "./tokens.ts";

/** Whose session it is: a token's, by its id, or a person's. The role is looked up at each request. */
export type Holder = { token: string } | { person: Person };

export type BrowserSession = Holder & { digest: string; startedAt: number; expiresAt: number };

/** A person's is short, as the runner learns only at a sign-in what the provider has changed. */
const LIFETIME_MS = { token: 7 * 24 * 3_600_000, person: 12 * 3_600_000 };

/** Past this, a holder's oldest session ends, so that signing in can't fill the disk. */
export const SESSIONS_PER_HOLDER = 200;

/** The browsers that are signed in. Only the digests of their cookies are kept. */
export class Sessions {
  readonly #path: string;
  readonly #log: Log;
  /** By digest, the oldest first. */
  readonly #all: Map<string, BrowserSession>;

  constructor(dataFolder: string, log: Log) {
    this.#path = join(dataFolder, "sessions.json");
    this.#log = log;
    const stored = readDocument<{ sessions: BrowserSession[] }>(this.#path)?.sessions ?? [];
    this.#all = new Map(stored.map((session) => [session.digest, session]));
  }

  list(): BrowserSession[] {
    return [...this.#all.values()].filter(({ expiresAt }) => expiresAt > Date.now());
  }

  find(cookie: string): BrowserSession | undefined {
    const session = this.#all.get(digestOf(cookie));
    return session && session.expiresAt > Date.now() ? session : undefined;
  }

  start(holder: Holder): { cookie: string; seconds: number } {
    const cookie = randomBytes(32).toString("base64url");
    const lifetimeMs = LIFETIME_MS["token" in holder ? "token" : "person"];
    const startedAt = Date.now();
    const session = { ...holder, digest: digestOf(cookie), startedAt, expiresAt: startedAt + lifetimeMs };
    this.#all.set(session.digest, session);
    const own = this.list().filter((each) => keyOf(each) === keyOf(holder));
    for (const { digest } of own.slice(0, -SESSIONS_PER_HOLDER)) this.#all.delete(digest);
    this.#save();
    return { cookie, seconds: lifetimeMs / 1000 };
  }

  /** Gives how many have ended. */
  end(isMeant: (session: BrowserSession) => boolean): number {
    const ended = this.list().filter(isMeant);
    for (const { digest } of ended) this.#all.delete(digest);
    if (ended.length > 0) this.#save();
    return ended.length;
  }

  /** On a full disk the change holds while the runner lives, so that whoever comes to mend that can sign in. */
  #save(): void {
    for (const { digest, expiresAt } of this.#all.values())
      if (expiresAt <= Date.now()) this.#all.delete(digest);
    try {
      writeDocument(this.#path, { sessions: [...this.#all.values()] });
    } catch (error) {
      this.#log.error({ error: messageOf(error) }, "could not save the sessions");
    }
  }
}

function keyOf(holder: Holder): string {
  return "token" in holder ? `token ${holder.token}` : `person ${holder.person.subject}`;
}
