import { type Connection, secretsOf } from "./connection-schema.ts";

/** A shorter secret is likely to be an ordinary word, and blanking it in a sentence would give it away. */
const MIN_LENGTH = 8;

/** Blanks secrets in text that a library or a remote system wrote, before it is logged or shown. */
export function redactor(connections: Connection[]): (text: string) => string {
  const secrets = connections
    .flatMap((connection) => [...secretsOf(connection).values()])
    // Parts count too: a line of a key, or the token in "Bearer token".
    .flatMap((secret) => [secret, ...secret.split(/\s+/)])
    .filter((secret) => secret.length >= MIN_LENGTH);
  return (text) => secrets.reduce((result, secret) => result.replaceAll(secret, "[secret]"), text);
}
