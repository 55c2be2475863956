import type { IncomingMessage } from "node:http";
import { Refusal } from "../store/refusal.ts";
import { runnerLimits } from "./limits.ts";
import { RateLimit } from "./rate-limit.ts";
import { findBySession, type Role, sameSecret, type Token, type User } from "./tokens.ts";

export const SESSION_COOKIE = "casement_session";

const localUser: User = { name: "local", role: "editor" };

/** Who is asking, and whether they may. With no tokens, everyone is the editor "local". */
export class Access {
  readonly #tokens: Token[];
  readonly #requests = new RateLimit(runnerLimits.requestsPerSecond, runnerLimits.requestBurst);
  readonly #failures = new RateLimit(
    runnerLimits.failedSignInsPerMinute / 60,
    runnerLimits.failedSignInsPerMinute,
  );

  constructor(tokens: Token[]) {
    this.#tokens = tokens;
  }

  get needsSignIn(): boolean {
    return this.#tokens.length > 0;
  }

  /** By the Authorization header, or else the session cookie. Null if neither holds. */
  identify(request: IncomingMessage): User | null {
    if (!this.needsSignIn) return localUser;
    const bearer = bearerOf(request);
    const token =
      bearer === null ? findBySession(this.#tokens, sessionOf(request), Date.now()) : this.findToken(bearer);
    return token ? { name: token.name, role: token.role } : null;
  }

  findToken(secret: string): Token | undefined {
    return this.#tokens.find((token) => sameSecret(token.secret, secret));
  }

  /** Like `identify`, but refuses a stranger. */
  userOf(request: IncomingMessage): User {
    const user = this.identify(request);
    if (user !== null) return user;
    throw this.unknown(request, "Sign in, or send a token as `Authorization: Bearer <token>`.");
  }

  /** Gives the user if they have the role and are within the request rate, and throws otherwise. */
  admit(request: IncomingMessage, role: Role): User {
    const user = this.userOf(request);
    if (!this.#requests.take(user.name)) {
      const rate = runnerLimits.requestsPerSecond;
      throw new Refusal("TOO_MANY_REQUESTS", `Too many requests: the limit is ${rate} a second. Slow down.`);
    }
    if (role === "editor" && user.role !== "editor") {
      throw new Refusal("FORBIDDEN", "Your token can only view. Sign in with an editor's token to do this.");
    }
    return user;
  }

  /** The refusal for a missing or wrong token. A right one is never held up, so nobody can be locked out. */
  unknown(request: IncomingMessage, message: string): Refusal {
    return this.#failures.take(request.socket.remoteAddress ?? "")
      ? new Refusal("UNAUTHORIZED", message)
      : new Refusal("TOO_MANY_REQUESTS", `Too many requests without a valid token. ${message}`);
  }
}

export function bearerOf(request: IncomingMessage): string | null {
  return /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? "")?.[1] ?? null;
}

function sessionOf(request: IncomingMessage): string {
  const cookies = (request.headers.cookie ?? "").split(";").map((cookie) => cookie.trim());
  const prefix = `${SESSION_COOKIE}=`;
  return cookies.find((cookie) => cookie.startsWith(prefix))?.slice(prefix.length) ?? "";
}
