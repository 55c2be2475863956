import { parseCookie, stringifySetCookie } from "cookie";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { AuthorizationResponseError } from "openid-client";
import { messageOf } from "../../platform/errors.ts";
import type { Reach } from "../access/origins.ts";
import type { Runner } from "../runner.ts";
import { PROVIDER_PATH, sessionCookie } from "./session.ts";

/** Why a sign-in came to nothing. The app has the words, so that no link can put its own on the sign-in page. */
export type SignInFailure = "no-role" | "denied" | "expired" | "unreachable" | "failed";

const ATTEMPT_SECONDS = 15 * 60;
const CALLBACK_PATH = `${PROVIDER_PATH}/callback`;

/** The two pages of a sign-in with OpenID Connect. Until it succeeds, only the browser holds anything of it. */
export function providerRoutes(app: FastifyInstance, { access, log }: Runner, { publicUrl }: Reach): void {
  const { provider } = access;
  if (provider === null) return;
  const open = { config: { access: "open" } } as const;
  const secure = publicUrl?.protocol === "https:";
  const addressOf = (request: FastifyRequest): URL =>
    new URL(request.url, publicUrl ?? `http://${request.headers.host}`);
  // One for each attempt, as several tabs may sign in at once. It is lax, as it must come back from the provider's site.
  const attemptCookie = (state: string, value: string, maxAge: number): string =>
    stringifySetCookie({
      name: attemptName(state),
      value,
      path: CALLBACK_PATH,
      maxAge,
      httpOnly: true,
      sameSite: "lax",
      secure,
    });

  app.get(PROVIDER_PATH, open, async (request, reply) => {
    const { origin, searchParams } = addressOf(request);
    const page = ownPage(searchParams.get("to"), origin);
    try {
      const { url, checks } = await provider.begin(origin + CALLBACK_PATH, searchParams.has("again"));
      const attempt = new URLSearchParams({ nonce: checks.nonce, verifier: checks.verifier, to: page.href });
      reply.header("set-cookie", attemptCookie(checks.state, String(attempt), ATTEMPT_SECONDS));
      return reply.redirect(url.href);
    } catch (error) {
      log.error({ error: describe(error) }, "could not reach the sign-in provider");
      return fail(reply, page, "unreachable");
    }
  });

  app.get(CALLBACK_PATH, open, async (request, reply) => {
    const answer = addressOf(request);
    const state = answer.searchParams.get("state") ?? "";
    const attempt = new URLSearchParams(parseCookie(request.headers.cookie ?? "")[attemptName(state)]);
    const [nonce, verifier] = [attempt.get("nonce"), attempt.get("verifier")];
    const page = ownPage(attempt.get("to"), answer.origin);
    if (!nonce || !verifier || !/^[\w-]+$/.test(state)) return fail(reply, page, "expired");
    reply.header("set-cookie", attemptCookie(state, "", 0));
    try {
      const person = await provider.finish(answer, { state, nonce, verifier });
      const { name, subject, claim, values } = person;
      const user = access.userFor({ person });
      if (user === null) {
        log.warn({ user: name, subject, claim, values }, "refused a sign-in, as no --oidc-role matches");
        return fail(reply, page, "no-role");
      }
      log.info({ user: name, subject, role: user.role }, "signed in");
      reply.header("set-cookie", sessionCookie(access.startSession({ person }), secure));
      return reply.redirect(page.href);
    } catch (error) {
      log.warn({ error: describe(error) }, "a sign-in with the provider failed");
      const isDenied = error instanceof AuthorizationResponseError && error.error === "access_denied";
      return fail(reply, page, isDenied ? "denied" : "failed");
    }
  });
}

function attemptName(state: string): string {
  return `casement_attempt_${state}`;
}

/** The page of the app to come back to, or its first. It must fit in a cookie. */
function ownPage(to: string | null, origin: string): URL {
  const page = to !== null && URL.canParse(to, origin) ? new URL(to, origin) : null;
  const isOwn =
    page?.href.startsWith(`${origin}/`) && !page.pathname.startsWith("/api/") && page.href.length < 700;
  return page && isOwn ? page : new URL("/", origin);
}

function fail(reply: FastifyReply, page: URL, failure: SignInFailure): FastifyReply {
  page.searchParams.set("signIn", failure);
  return reply.redirect(page.href);
}

/** The library's own message is general. The cause or the provider's code says what to mend, and holds no token. */
function describe(error: unknown): string {
  const { cause, error: code, error_description: description } = Object(error);
  return [messageOf(error), cause instanceof Error && cause.message, code, description]
    .filter(Boolean)
    .join(": ");
}
