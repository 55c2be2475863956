import { createHash, timingSafeEqual } from "node:crypto";
import { InputError } from "../../platform/errors.ts";
import { type Role, roleNamed } from "./roles.ts";

export interface Token {
  name: string;
  role: Role;
  secret: string;
}

const MIN_SECRET_LENGTH = 20;

/** Reads entries of the form name:role:token, parted by commas or line breaks. `#` starts a comment line. */
export function parseTokens(text: string, origin: string): Token[] {
  const tokens = tokensIn(text, origin);
  if (tokens.length === 0) throw new InputError(`${origin} holds no tokens. Write each as name:role:token.`);
  return tokens;
}

/** Like `parseTokens`, but there may be none. */
export function tokensIn(text: string, origin: string): Token[] {
  const entries = text
    .split("\n")
    .filter((line) => !line.trim().startsWith("#"))
    .flatMap((line) => line.split(","))
    .map((entry) => entry.trim())
    .filter((entry) => entry !== "");
  const tokens: Token[] = [];
  for (const entry of entries) {
    // The message never quotes the entry, since any part of it may be the secret.
    const wrong = (reason: string): InputError =>
      new InputError(`Entry ${tokens.length + 1} of ${origin} ${reason}.`);
    const [, name, roleName, secret] = /^([^:]+):(\w+):([!-~]+)$/.exec(entry) ?? [];
    const role = roleNamed(roleName);
    if (!name || !role || !secret)
      throw wrong("is not of the form name:role:token, with the role viewer, editor or admin");
    if (secret.length < MIN_SECRET_LENGTH) {
      throw wrong(
        `has a token of under ${MIN_SECRET_LENGTH} characters. Make one with: openssl rand -hex 24`,
      );
    }
    if (tokens.some((other) => other.secret === secret)) throw wrong("repeats an earlier token");
    tokens.push({ name, role, secret });
  }
  return tokens;
}

/** Takes the same time wherever the two differ. */
export function sameSecret(a: string, b: string): boolean {
  return timingSafeEqual(Buffer.from(digestOf(a)), Buffer.from(digestOf(b)));
}

/** What is kept in place of a token or a cookie. */
export function digestOf(secret: string): string {
  return createHash("sha256").update(secret).digest("base64url");
}
