import type { IncomingMessage } from "node:http";
import { parseCookie } from "cookie";
import type { WebSocket } from "ws";
import type { Actor } from "../../control/store/audit-log.ts";
import { runnerLimits } from "../../platform/limits.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Provider } from "./provider.ts";
import { roleOf } from "./provider-settings.ts";
import { rateLimit } from "./rate-limit.ts";
import { hasRole, type Role, type User } from "./roles.ts";
import type { BrowserSession, Holder, Sessions } from "./sessions.ts";
import type { TokenStore } from "./token-store.ts";

export const SESSION_COOKIE = "casement_session";

const localUser: User = { name: "local", role: "editor" };
const clients = new Map<string | undefined, Actor["via"]>([
  ["casement-command", "command"],
  ["casement-apply", "apply"],
]);

/** Who is asking, and whether they may. On a runner that needs no sign-in, everyone is the editor "local". */
export class Access {
  /** The open sockets, each with what let it in. */
  readonly #sockets = new Map<WebSocket, { request: IncomingMessage; role: Role }>();
  readonly #allowsRequest = rateLimit(runnerLimits.requestsPerSecond, runnerLimits.requestBurst);
  readonly #allowsFailure = rateLimit(
    runnerLimits.failedSignInsPerMinute / 60,
    runnerLimits.failedSignInsPerMinute,
  );

  constructor(
    /** Settled at the start, so that no change of the tokens can open the runner or shut it. */
    readonly needsSignIn: boolean,
    readonly tokens: TokenStore,
    readonly sessions: Sessions,
    readonly provider: Provider | null,
  ) {
    // For good, so that none comes back with its token.
    tokens.onChange = () => this.endSessions((session) => this.userFor(session) === null);
    tokens.onChange();
  }

  /** By the Authorization header, or else the session cookie. Null if neither holds. */
  identify(request: IncomingMessage): User | null {
    if (!this.needsSignIn) return localUser;
    const holder = this.#holderOf(request);
    return holder ? this.userFor(holder) : null;
  }

  /** Null for a token that has been withdrawn, and for a person with no role. */
  userFor(holder: Holder): User | null {
    if ("token" in holder) {
      const token = this.tokens.get(holder.token);
      return token ? { name: token.name, role: token.role } : null;
    }
    const role = this.provider && roleOf(holder.person, this.provider.settings);
    return role ? { name: holder.person.name, role, subject: holder.person.subject } : null;
  }

  /** The id of the token behind the request, also through a session. */
  tokenIdOf(request: IncomingMessage): string | undefined {
    const holder = this.#holderOf(request);
    return holder && "token" in holder ? holder.token : undefined;
  }

  startSession(holder: Holder): ReturnType<Sessions["start"]> {
    const started = this.sessions.start(holder);
    this.#closeStaleSockets();
    return started;
  }

  /** Gives how many have ended. */
  endSessions(isMeant: (session: BrowserSession) => boolean): number {
    const count = this.sessions.end(isMeant);
    this.#closeStaleSockets();
    return count;
  }

  /** Ends the request's session for good, wherever its cookie has got to. Gives whose it was. */
  signOut(request: IncomingMessage): string | null {
    const own = this.sessions.find(cookieOf(request));
    if (own === undefined) return null;
    this.endSessions((session) => session === own);
    return this.userFor(own)?.name ?? null;
  }

  /** A subscription is admitted only once, so its socket must not outlive the session, the token or the role. */
  closeWithSession(socket: WebSocket, request: IncomingMessage): void {
    if (!this.needsSignIn) return;
    const user = this.identify(request);
    if (user === null) {
      socket.terminate();
      return;
    }
    const session = bearerOf(request) === null ? this.sessions.find(cookieOf(request)) : undefined;
    const expiry = session && setTimeout(() => socket.terminate(), session.expiresAt - Date.now());
    this.#sockets.set(socket, { request, role: user.role });
    socket.once("close", () => {
      clearTimeout(expiry);
      this.#sockets.delete(socket);
    });
  }

  /** Like `identify`, but refuses a stranger. */
  userOf(request: IncomingMessage): User {
    const user = this.identify(request);
    if (user !== null) return user;
    throw this.unknown(request, "Sign in, or send a token as `Authorization: Bearer <token>`.");
  }

  /** For the audit log. Ask before the change is made, as the token may be withdrawn meanwhile. */
  actorOf(request: IncomingMessage): Actor {
    const { name, subject } = this.userOf(request);
    const isApp = request.url?.startsWith("/trpc") || request.headers.origin !== undefined;
    return { by: name, subject, via: isApp ? "app" : (clients.get(request.headers["user-agent"]) ?? "api") };
  }

  /** Gives the user if they have the role and are within the request rate, and throws otherwise. */
  admit(request: IncomingMessage, role: Role): User {
    const user = this.userOf(request);
    if (!this.#allowsRequest(user.name)) {
      const rate = runnerLimits.requestsPerSecond;
      throw new Refusal("TOO_MANY_REQUESTS", `Too many requests: the limit is ${rate} a second. Slow down.`);
    }
    if (!hasRole(user, role)) throw new Refusal("FORBIDDEN", this.#whyNot(user, role));
    return user;
  }

  /** The refusal for a missing or wrong token. A right one is never held up, so nobody can be locked out. */
  unknown(request: IncomingMessage, message: string): Refusal {
    return this.#allowsFailure(request.socket.remoteAddress ?? "")
      ? new Refusal("UNAUTHORIZED", message)
      : new Refusal("TOO_MANY_REQUESTS", `Too many requests without a valid token. ${message}`);
  }

  #whyNot({ subject }: User, role: Role): string {
    if (!this.needsSignIn)
      return "This runner needs no sign-in, so it has no tokens. Start it with --tokens or --oidc-issuer.";
    if (role === "admin")
      return "Only an admin can do this. The role is given in the runner's --tokens or by --oidc-role.";
    return `Your ${subject ? "account" : "token"} can only view. Sign in as an editor to do this.`;
  }

  #holderOf(request: IncomingMessage): Holder | undefined {
    const bearer = bearerOf(request);
    if (bearer === null) return this.sessions.find(cookieOf(request));
    const token = this.tokens.find(bearer);
    return token && { token: token.id };
  }

  #closeStaleSockets(): void {
    for (const [socket, { request, role }] of this.#sockets) {
      if (this.identify(request)?.role !== role) socket.terminate();
    }
  }
}

export function bearerOf(request: IncomingMessage): string | null {
  return /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? "")?.[1] ?? null;
}

function cookieOf(request: IncomingMessage): string {
  return parseCookie(request.headers.cookie ?? "")[SESSION_COOKIE] ?? "";
}
