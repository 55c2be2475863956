import { stringifySetCookie } from "cookie";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { z } from "zod";
import { SESSION_COOKIE } from "../access/access.ts";
import type { Reach } from "../access/origins.ts";
import type { User } from "../access/roles.ts";
import type { Runner } from "../runner.ts";

/** The reply of every method on /api/session. */
export interface Session {
  /** False on a runner with neither tokens nor a provider. */
  needsSignIn: boolean;
  /** Where a sign-in with the provider begins, if there is one. */
  provider?: { host: string; signInUrl: string };
  user: User | null;
}

export const PROVIDER_PATH = "/api/session/oidc";

const signInSchema = z.object({ token: z.string().trim() });

export function sessionRoutes(app: FastifyInstance, { access, log }: Runner, { publicUrl }: Reach): void {
  const open = { config: { access: "open" }, bodyLimit: 4096 } as const;
  const host = access.provider?.settings.issuer.host;
  const provider = host ? { host, signInUrl: `${publicUrl?.origin ?? ""}${PROVIDER_PATH}` } : undefined;
  const sessionOf = (user: User | null): Session => ({ needsSignIn: access.needsSignIn, provider, user });

  app.get("/api/session", open, (request) => sessionOf(access.identify(request.raw)));

  app.post("/api/session", open, (request, reply) => {
    const token = access.tokens.find(signInSchema.parse(request.body).token);
    if (!token)
      throw access.unknown(request.raw, "The runner doesn't know this token. Check it and try again.");
    log.info({ user: token.name }, "signed in");
    reply.header("set-cookie", sessionCookie(access.startSession({ token: token.id }), usesTls(request)));
    return sessionOf(access.userFor({ token: token.id }));
  });

  app.delete("/api/session", open, (request, reply) => {
    reply.header("set-cookie", sessionCookie({ cookie: "", seconds: 0 }, usesTls(request)));
    const user = access.signOut(request.raw);
    if (user !== null) log.info({ user }, "signed out");
    return sessionOf(null);
  });
}

/** Where a proxy ends TLS, the page's origin is what shows that the browser uses it. */
function usesTls(request: FastifyRequest): boolean {
  return request.headers.origin?.startsWith("https:") ?? false;
}

export function sessionCookie(
  { cookie, seconds }: { cookie: string; seconds: number },
  secure: boolean,
): string {
  return stringifySetCookie({
    name: SESSION_COOKIE,
    value: cookie,
    path: "/",
    maxAge: seconds,
    httpOnly: true,
    sameSite: "strict",
    secure,
  });
}
