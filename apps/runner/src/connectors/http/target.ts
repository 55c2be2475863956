import type { HttpSinkPlan } from "@casement/topology";
import { InputError } from "../../errors.ts";
import type { Connection, HttpConnection } from "../../store/connection-schema.ts";
import type { Surroundings } from "../types.ts";
import { isLinkLocal, LinkLocalError } from "./addresses.ts";

/** Where a sink's requests go. Nothing in it comes from a record. */
export interface Target {
  origin: string;
  path: string;
  /** Names and values, in turn. */
  headers: string[];
}

const HEADER_VALUE = /^[\t\x20-\x7e]*$/;
const OWN_HEADERS =
  /^(host|content-length|transfer-encoding|connection|keep-alive|upgrade|expect|idempotency-key)$/;

export function resolveTarget(sink: HttpSinkPlan, surroundings: Pick<Surroundings, "connection">): Target {
  const url = URL.canParse(sink.url) ? new URL(sink.url) : null;
  if (url === null || !["http:", "https:"].includes(url.protocol)) {
    throw new InputError('The "url" must start with http:// or https://.');
  }
  if (url.username !== "" || url.password !== "") {
    throw new InputError('The "url" holds credentials. Put them in a named connection instead.');
  }
  if (isLinkLocal(url.hostname)) throw new InputError(new LinkLocalError(url.hostname).message);

  const headers = new Map([
    ["content-type", "application/json"],
    ["user-agent", "casement"],
  ]);
  if (sink.connection !== null) headers.set(...credentials(surroundings.connection(sink.connection), url));
  return { origin: url.origin, path: url.pathname + url.search, headers: [...headers].flat() };
}

function credentials(connection: Connection, url: URL): [header: string, value: string] {
  const { name } = connection;
  if (connection.type !== "http") throw new InputError(`The connection "${name}" is not an HTTP connection.`);
  // Otherwise whoever may edit a topology could have the secret sent to a server of their own.
  const origin = connection.origin === undefined ? url.origin : new URL(connection.origin).origin;
  if (origin !== url.origin) {
    throw new InputError(
      `The connection "${name}" is for ${origin}, so its credentials are not sent to ${url.origin}. ` +
        'Change the "url", or choose another connection.',
    );
  }
  const [header, value] = headerOf(connection.auth);
  if (OWN_HEADERS.test(header)) {
    throw new InputError(`The connection "${name}" sets the header "${header}", which the sink sets itself.`);
  }
  if (!HEADER_VALUE.test(value)) {
    throw new InputError(
      `The secret of the connection "${name}" holds a line break or another character that a header can't.`,
    );
  }
  return [header, value];
}

function headerOf(auth: HttpConnection["auth"]): [header: string, value: string] {
  switch (auth.kind) {
    case "bearer":
      return ["authorization", `Bearer ${auth.token}`];
    case "basic":
      return [
        "authorization",
        `Basic ${Buffer.from(`${auth.username}:${auth.password}`).toString("base64")}`,
      ];
    case "header":
      return [auth.header.toLowerCase(), auth.value];
  }
}
