import * as oidc from "openid-client";
import { claimIn, type Person, type ProviderSettings, personOf } from "./provider-settings.ts";

/** What ties the provider's answer to the browser that asked for it. */
export interface Checks {
  state: string;
  nonce: string;
  verifier: string;
}

const TIMEOUT_SECONDS = 10;

/** The code flow with PKCE. The provider is first asked at a sign-in, so that deployments run while it is away. */
export class Provider {
  #configuration: Promise<oidc.Configuration> | undefined;

  constructor(readonly settings: ProviderSettings) {}

  /** With `asksAgain`, the provider offers to sign in as someone else. */
  async begin(callback: string, asksAgain: boolean): Promise<{ url: URL; checks: Checks }> {
    const checks = {
      state: oidc.randomState(),
      nonce: oidc.randomNonce(),
      verifier: oidc.randomPKCECodeVerifier(),
    };
    const url = oidc.buildAuthorizationUrl(await this.#configure(), {
      redirect_uri: callback,
      scope: this.settings.scope,
      state: checks.state,
      nonce: checks.nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(checks.verifier),
      code_challenge_method: "S256",
      ...(asksAgain && { prompt: "login" }),
    });
    return { url, checks };
  }

  /** `answer` is the address that the provider sent the browser to. None of the provider's tokens is kept. */
  async finish(answer: URL, { state, nonce, verifier }: Checks): Promise<Person> {
    const configuration = await this.#configure();
    const expected = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
    const tokens = await oidc.authorizationCodeGrant(configuration, answer, expected);
    const claims = tokens.claims();
    if (claims === undefined) throw new Error("The provider gave no ID token.");
    const isEnough =
      claimIn(claims, this.settings.claim) !== undefined && (claims.email ?? claims.preferred_username);
    if (isEnough || !configuration.serverMetadata().userinfo_endpoint) return personOf(claims, this.settings);
    const info = await oidc.fetchUserInfo(configuration, tokens.access_token, claims.sub);
    return personOf({ ...info, ...claims }, this.settings);
  }

  #configure(): Promise<oidc.Configuration> {
    const { issuer, clientId, clientSecret } = this.settings;
    const execute = [oidc.enableNonRepudiationChecks];
    if (issuer.protocol === "http:") execute.push(oidc.allowInsecureRequests);
    this.#configuration ??= oidc
      .discovery(issuer, clientId, undefined, authentication(clientSecret), {
        execute,
        timeout: TIMEOUT_SECONDS,
      })
      .catch((error: unknown) => {
        this.#configuration = undefined;
        throw error;
      });
    return this.#configuration;
  }
}

/** The body comes first, as providers disagree on how a secret in the Basic header is escaped. */
function authentication(secret: string | undefined): oidc.ClientAuth {
  if (secret === undefined) return oidc.None();
  return (server, ...rest) => {
    const takesBody = server.token_endpoint_auth_methods_supported?.includes("client_secret_post");
    (takesBody ? oidc.ClientSecretPost : oidc.ClientSecretBasic)(secret)(server, ...rest);
  };
}
