import type { AuditLog } from "../../control/store/audit-log.ts";
import { InputError } from "../../platform/errors.ts";
import type { Log } from "../../platform/log.ts";
import { Access } from "./access.ts";
import { isLoopback, type Reach } from "./origins.ts";
import { Provider } from "./provider.ts";
import type { ProviderSettings } from "./provider-settings.ts";
import { Sessions } from "./sessions.ts";
import { TokenStore } from "./token-store.ts";
import type { Token } from "./tokens.ts";

export interface AccessOptions extends Reach {
  tokens: Token[];
  /** Where the tokens came from, to follow its edits. */
  tokensFile?: string;
  oidc?: ProviderSettings | null;
  log: Log;
}

/** A file that has been emptied counts too, as the tokens that were added to the runner go on without it. */
function asksForSignIn({ tokens, tokensFile, oidc }: AccessOptions): boolean {
  return tokens.length > 0 || tokensFile !== undefined || Boolean(oidc);
}

/** Refuses a start that would let strangers in, or that nobody could sign in to. */
export function checkAccessOptions(options: AccessOptions): void {
  const { host, publicUrl, oidc } = options;
  if (!asksForSignIn(options) && (!isLoopback(host) || publicUrl !== null)) {
    throw new InputError(
      `Others could reach the runner at ${publicUrl?.origin ?? host}, so it needs tokens or --oidc-issuer. ` +
        "Set CASEMENT_TOKENS, or give --tokens FILE, with entries of the form name:editor:token " +
        "or name:viewer:token.",
    );
  }
  if (oidc && !isLoopback(host) && publicUrl === null) {
    throw new InputError("Give --public-url, as the provider must know where to send people back to.");
  }
}

export function openAccess(dataFolder: string, options: AccessOptions, audit: AuditLog): Access {
  const { tokens: given, tokensFile, oidc, log } = options;
  const needsSignIn = asksForSignIn(options);
  const tokens = new TokenStore(dataFolder, given, audit);
  if (!needsSignIn && tokens.list().length > 0) {
    throw new InputError(
      "Tokens were added to this runner, and this start would let everyone on the machine in without one. " +
        `Start it with --tokens or --oidc-issuer as before. To do without sign-in, delete ${tokens.path}.`,
    );
  }
  if (needsSignIn && !oidc && tokens.list().length === 0) {
    throw new InputError(
      given.length === 0
        ? `${tokensFile} holds no tokens, so nobody could sign in. Write each as name:role:token.`
        : "Every token that the runner is given has been withdrawn, so nobody could sign in. Give it a new one.",
    );
  }
  return new Access(needsSignIn, tokens, new Sessions(dataFolder, log), oidc ? new Provider(oidc) : null);
}
