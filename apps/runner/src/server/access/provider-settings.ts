import { InputError } from "../../platform/errors.ts";
import { isLoopback } from "./origins.ts";
import { type Role, roleNamed, roles } from "./roles.ts";

/** How people sign in with OpenID Connect. */
export interface ProviderSettings {
  issuer: URL;
  clientId: string;
  /** A public client has none. */
  clientSecret?: string;
  scope: string;
  claim: string;
  /** The claim's values that give a role. */
  grants: { role: Role; value: string }[];
}

/** What the provider said of someone when they signed in. */
export interface Person {
  issuer: string;
  subject: string;
  name: string;
  claim: string;
  values: string[];
}

export interface ProviderFlags {
  oidcIssuer?: string;
  oidcClientId?: string;
  oidcScope?: string;
  oidcClaim?: string;
  /** Each as ROLE=VALUE. */
  oidcRole?: string[];
}

/** Null if none is given. The secret is taken out of `env`, so that no child process gets it. */
export function takeProviderSettings(flags: ProviderFlags, env: NodeJS.ProcessEnv): ProviderSettings | null {
  const { oidcIssuer = "", oidcClientId: clientId, oidcScope, oidcClaim, oidcRole } = flags;
  const clientSecret = env.CASEMENT_OIDC_CLIENT_SECRET?.trim() || undefined;
  delete env.CASEMENT_OIDC_CLIENT_SECRET;
  // Half a setup, as from a variable that is not set, must not leave the runner open.
  const given = [flags.oidcIssuer, clientId, oidcScope, oidcClaim, oidcRole, clientSecret];
  if (given.every((each) => each === undefined)) return null;
  const issuer = URL.canParse(oidcIssuer) ? new URL(oidcIssuer) : null;
  if (!(issuer?.protocol === "https:" || (issuer?.protocol === "http:" && isLoopback(issuer.hostname)))) {
    throw new InputError(
      "To sign in with OIDC, give the provider's address as --oidc-issuer. It starts with https://.",
    );
  }
  // The library would take it as the document's own address, and not check the issuer that it names.
  if (issuer.pathname.includes("/.well-known/"))
    throw new InputError("Give --oidc-issuer without /.well-known/ and what follows it.");
  if (!clientId) throw new InputError("Give the runner's client id at the provider as --oidc-client-id.");
  if (!oidcRole) {
    throw new InputError(
      "Nobody could sign in, as no --oidc-role is given. Add one such as --oidc-role editor=data-team.",
    );
  }
  const scopes = ["openid", ...((oidcScope ?? "profile email").match(/[^\s,]+/g) ?? [])];
  const scope = [...new Set(scopes)].join(" ");
  return {
    issuer,
    clientId,
    clientSecret,
    scope,
    claim: oidcClaim || "groups",
    grants: oidcRole.map(readGrant),
  };
}

function readGrant(text: string): ProviderSettings["grants"][number] {
  const [, name, value] = /^(\w+)\s*=\s*(.+)$/.exec(text.trim()) ?? [];
  const role = roleNamed(name);
  if (role && value) return { role, value };
  throw new InputError(
    `--oidc-role ${text} is not of the form ROLE=VALUE, with the role viewer, editor or admin.`,
  );
}

/** The highest that the present settings give. */
export function roleOf(person: Person, { issuer, claim, grants }: ProviderSettings): Role | undefined {
  if (person.issuer !== issuer.href || person.claim !== claim) return undefined;
  return roles.findLast((role) =>
    grants.some((grant) => grant.role === role && person.values.includes(grant.value)),
  );
}

export function personOf(
  claims: Record<string, unknown> & { sub: string },
  settings: ProviderSettings,
): Person {
  const { claim, issuer } = settings;
  const { email, email_verified: verified, preferred_username: username, sub } = claims;
  // At some providers anyone can enter any address.
  const found = claim === "email" && String(verified) !== "true" ? [] : claimIn(claims, claim);
  const names = [String(verified) === "false" ? null : email, username];
  const name = names.find((each): each is string => typeof each === "string" && each !== "") ?? sub;
  const values = [found].flat().filter((each) => typeof each === "string");
  return { issuer: issuer.href, subject: sub, name: name.slice(0, 255), claim, values };
}

/** A name with dots is a claim of its own, such as a URL, or else a path, such as realm_access.roles. */
export function claimIn(claims: Record<string, unknown>, name: string): unknown {
  return claims[name] ?? name.split(".").reduce<unknown>((inner, part) => Object(inner)[part], claims);
}
