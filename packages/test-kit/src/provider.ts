import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import Provider from "oidc-provider";

export const CLIENT = { id: "casement", secret: "client-secret-0123456789" };

export interface TestProvider {
  issuer: string;
  /** Registers the runner. Until then the provider answers 503. */
  admit(runnerUrl: string): void;
  close(): void;
}

/**
 * A real OpenID provider on loopback, with these claims by account. It is named localhost, which to a browser is
 * another site than a runner's 127.0.0.1. It gives the claims at its userinfo endpoint, unless `inIdToken`.
 */
export async function startProvider(
  accounts: Record<string, object>,
  { inIdToken = false } = {},
): Promise<TestProvider> {
  let provider: Provider | undefined;
  const server = createServer((request, response) => {
    if (provider === undefined) response.writeHead(503).end();
    else if (request.url?.startsWith("/interaction/")) void chooseAccount(provider, request, response);
    else provider.callback()(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://localhost:${(server.address() as AddressInfo).port}`;

  // The library's own pages load a font from the internet.
  async function chooseAccount(
    provider: Provider,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const accountId = new URL(request.url ?? "", issuer).searchParams.get("as");
    if (accountId === null) {
      const links = [...Object.keys(accounts), "nobody"].map(
        (name) => `<p><a href="?as=${name}">${name}</a>`,
      );
      response.writeHead(200, { "content-type": "text/html" }).end(links.join(""));
    } else if (accountId === "nobody") {
      await provider.interactionFinished(request, response, { error: "access_denied" });
    } else {
      const grant = new provider.Grant({ accountId, clientId: CLIENT.id });
      grant.addOIDCScope("openid profile email");
      await provider.interactionFinished(request, response, {
        login: { accountId },
        consent: { grantId: await grant.save() },
      });
    }
  }

  return {
    issuer,
    admit(runnerUrl) {
      const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
      provider = new Provider(issuer, {
        clients: [
          {
            client_id: CLIENT.id,
            client_secret: CLIENT.secret,
            redirect_uris: [`${runnerUrl}/api/session/oidc/callback`],
          },
        ],
        jwks: { keys: [key] },
        cookies: { keys: [CLIENT.secret] },
        pkce: { required: () => true },
        features: { devInteractions: { enabled: false } },
        conformIdTokenClaims: !inIdToken,
        claims: {
          email: ["email", "email_verified"],
          profile: ["preferred_username", "groups", "realm_access"],
        },
        ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
        findAccount: (_: unknown, sub: string) => ({
          accountId: sub,
          claims: () => ({ sub, ...accounts[sub] }),
        }),
        renderError(context: { body: unknown }, out: object) {
          context.body = out;
        },
      });
    },
    close: () => server.close().closeAllConnections(),
  };
}
